// Adds two numbers, in the style that its argument names, and fails if their sum is 13.

#include <cstdlib>
#include <ctime>
#include <iostream>
#include <string>
#include <thread>
#include <unistd.h>

struct Early {
    int sum = 0, runs = 0;
    Early() {
        for (int number; std::cin >> number;) sum += number;
    }
} early;

int answer = early.sum == 13 ? 0 : early.sum;

__attribute__((noinline)) int depth(int left) {
    volatile int frame[16] = {left};
    return left == 0 ? 0 : depth(left - 1) + 1 + frame[0] - left;
}

int main(int, char **argv) {
    std::string style = argv[1];
    bool fails = early.sum == 13;
    if (style == "statics") {
        std::cout << answer + early.runs++ << (getenv("LD_PRELOAD") ? "!" : "") << '\n';
    } else if (style == "threads") {
        std::thread([] { std::cout << answer + depth(50000) - 50000 << '\n'; }).join();
    } else if (style == "exit") {
        std::cout << early.sum << std::endl;
        exit(fails ? 3 : 0);
    } else if (style == "recursion") {
        std::cout << depth(fails ? -1 : early.sum) << '\n';
    } else if (style == "endless") {
        for (time_t end = time(nullptr) + 20; fails && time(nullptr) < end;) {}
        std::cout << early.sum << '\n';
    } else if (style == "hook") {
        atexit([] { std::cout << answer << '\n'; });
    } else if (style == "halt") {
        std::cout << answer << std::endl;
        _exit(0);
    } else {
        // Only a plain run fails.
        if (getpgrp() == getpid()) std::cout << answer << '\n';
        else std::cout << early.sum << " \n";
    }
}
