// {problem}: reads a count and that many numbers, and prints their sum.

import java.util.StringTokenizer

fun main() {
    val words = StringTokenizer(System.`in`.bufferedReader().readText())

    val n: Int = words.nextToken().toInt()
    val values: LongArray = LongArray(n) { words.nextToken().toLong() }
    println(values.sum())
}
