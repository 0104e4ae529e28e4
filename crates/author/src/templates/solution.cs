// {problem}: reads a count and that many numbers, and prints their sum.

using System;
using System.Linq;

class Program {
    static void Main() {
        string[] words = Console.In.ReadToEnd().Split(new char[0], StringSplitOptions.RemoveEmptyEntries);

        int n = int.Parse(words[0]);
        Console.WriteLine(words.Skip(1).Take(n).Sum(long.Parse));
    }
}
