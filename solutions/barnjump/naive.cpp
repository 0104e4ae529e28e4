// Sums over every earlier cell, in O(R^2 C^2).
// judge: expect TLE in large/*

#include <fstream>
#include <string>
#include <vector>

int main() {
    std::ifstream in("barnjump.in");
    int rows, columns;
    std::string rest_of_line;
    std::getline(in >> rows >> columns, rest_of_line);
    std::vector<std::vector<int>> grid(rows, std::vector<int>(columns));
    for (auto& row : grid)
        for (int& label : row) in >> label;

    std::vector<std::vector<long long>> ways(rows, std::vector<long long>(columns));
    ways[0][0] = 1;
    for (int r = 1; r < rows; r++)
        for (int c = 1; c < columns; c++) {
            long long sum = 0;
            for (int i = 0; i < r; i++)
                for (int j = 0; j < c; j++)
                    if (grid[i][j] != grid[r][c]) sum += ways[i][j];
            ways[r][c] = sum % 1000000007;
        }
    std::ofstream("barnjump.out") << ways[rows - 1][columns - 1] << '\n';
}
