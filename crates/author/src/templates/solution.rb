# {problem}: reads a count and that many numbers, and prints their sum.

n, *values = $stdin.read.split.map(&:to_i) #: Array[Integer]
puts values.take(n).sum
