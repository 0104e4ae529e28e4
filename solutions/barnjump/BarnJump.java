// Sums over every earlier cell, in O(R^2 C^2).
// judge: expect TLE in large/*

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

public class BarnJump {
    public static void main(String[] args) throws IOException {
        int[][] grid = Files.readAllLines(Path.of("barnjump.in")).stream()
                .skip(1)
                .map(line -> Arrays.stream(line.trim().split(" +")).mapToInt(Integer::parseInt).toArray())
                .toArray(int[][]::new);
        int rows = grid.length, columns = grid[0].length;

        long[][] ways = new long[rows][columns];
        ways[0][0] = 1;
        for (int r = 1; r < rows; r++) {
            for (int c = 1; c < columns; c++) {
                long sum = 0;
                for (int i = 0; i < r; i++) {
                    for (int j = 0; j < c; j++) {
                        if (grid[i][j] != grid[r][c]) sum += ways[i][j];
                    }
                }
                ways[r][c] = sum % 1_000_000_007;
            }
        }
        Files.writeString(Path.of("barnjump.out"), ways[rows - 1][columns - 1] + "\n");
    }
}
