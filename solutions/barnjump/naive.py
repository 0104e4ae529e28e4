# Sums over every earlier cell, in O(R^2 C^2).
# judge: expect TLE in large/*


def count_ways(grid: list[list[int]]) -> int:
    ways = [[0] * len(row) for row in grid]
    ways[0][0] = 1
    for r in range(1, len(grid)):
        for c in range(1, len(grid[r])):
            label = grid[r][c]
            earlier = (ways[i][j] for i in range(r) for j in range(c) if grid[i][j] != label)
            ways[r][c] = sum(earlier) % 1_000_000_007
    return ways[-1][-1]


with open("barnjump.in") as source, open("barnjump.out", "w") as sink:
    source.readline()
    print(count_ways([[int(word) for word in line.split()] for line in source]), file=sink)
