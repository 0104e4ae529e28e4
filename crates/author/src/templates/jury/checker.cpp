// Decides whether an output of {problem} is right. Return 0 to accept it, and 1 to reject it.
// What you print on stderr is shown beside the verdict.

#include <bits/stdc++.h>
using namespace std;

vector<string> words(const char* path) {
    ifstream file(path);
    return {istream_iterator<string>(file), {}};
}

int main(int, char** argv) {
    vector<string> given = words(argv[1]), output = words(argv[2]), answer = words(argv[3]);
    if (output != answer) {
        cerr << "the output is not the answer\n";
        return 1;
    }
}
