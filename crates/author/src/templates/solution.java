// {problem}: reads a count and that many numbers, and prints their sum.

import java.io.IOException;
import java.util.StringTokenizer;

public class Main {
    public static void main(String[] args) throws IOException {
        StringTokenizer words = new StringTokenizer(new String(System.in.readAllBytes()));

        int n = Integer.parseInt(words.nextToken());
        long sum = 0;
        for (int i = 0; i < n; i++) sum += Long.parseLong(words.nextToken());
        System.out.println(sum);
    }
}
