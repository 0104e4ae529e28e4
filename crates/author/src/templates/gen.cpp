// Prints one random input for {problem}. The arguments are a seed and a size.

#include <bits/stdc++.h>
using namespace std;

int main(int, char** argv) {
    mt19937_64 random(stoull(argv[1]));
    auto between = [&](long long low, long long high) { return low + (long long)(random() % (high - low + 1)); };

    int n = between(1, stoi(argv[2]));
    cout << n << '\n';
    for (int i = 1; i <= n; i++) cout << between(1, 100) << (i < n ? ' ' : '\n');
}
