// {problem}: reads a count and that many numbers, and prints their sum.

package main

import (
	"bufio"
	"fmt"
	"os"
)

func main() {
	in := bufio.NewReader(os.Stdin)
	out := bufio.NewWriter(os.Stdout)
	defer out.Flush()

	var n int
	var sum, value int64
	fmt.Fscan(in, &n)
	for i := 0; i < n; i++ {
		fmt.Fscan(in, &value)
		sum += value
	}
	fmt.Fprintln(out, sum)
}
