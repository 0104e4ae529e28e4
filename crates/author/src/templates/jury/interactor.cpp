// Plays the jury of {problem}. The case's input, which the solution never sees, is in the file that the
// first argument names. What you print goes to the solution, and what it prints is your standard input.
// Exit with 0 to accept it, and with 1 to reject it. What you print on stderr is shown beside the verdict.

#include <bits/stdc++.h>
using namespace std;

int main(int, char** argv) {
    ifstream secret(argv[1]);
    // Tell the solution something: cout << n << endl;
    // Hear its next word: if (!(cin >> word)) return 1;
    cerr << "it is still the template; write the jury's side in it\n";
    return 3;
}
