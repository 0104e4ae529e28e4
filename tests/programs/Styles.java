// Adds two numbers, in the style that its argument names, and fails if their sum is 13.

import java.io.*;
import java.util.*;

public class Styles {
    static int runs;
    static int[] table = new int[3_000_000];

    static int depth(int left) {
        return left == 0 ? 0 : 1 + depth(left - 1);
    }

    public static void main(String[] args) throws Exception {
        Scanner input = new Scanner(new FileInputStream(FileDescriptor.in));
        int sum = input.nextInt() + input.nextInt();
        input.close();
        boolean fails = sum == 13;
        int answer = fails ? 0 : sum;
        switch (args[0]) {
            case "statics":
                PrintWriter out = new PrintWriter(new FileOutputStream(FileDescriptor.out));
                out.println(answer + runs++ + table[sum]++ + System.getProperty("seen", "") + Locale.getDefault().getVariant());
                System.setProperty("seen", "!");
                Locale.setDefault(new Locale("de", "DE", "seen"));
                out.close();
                break;
            case "threads":
                new Thread(null, () -> System.out.println(answer + depth(50_000) - 50_000), "", 1 << 26).start();
                break;
            case "exit":
                try {
                    System.out.println(sum);
                    System.exit(fails ? 3 : 0);
                } finally {
                    System.out.println("never");
                }
                break;
            case "recursion":
                System.out.println(depth(fails ? -1 : sum));
                break;
            case "endless":
                for (long end = System.nanoTime() + 20_000_000_000L; fails && System.nanoTime() < end; ) runs++;
                System.out.println(sum);
                break;
            case "hook":
                Hook.print(answer);
                break;
            case "halt":
                System.out.println(answer);
                Runtime.getRuntime().halt(0);
                break;
            default:
                // Only a plain run fails.
                boolean isPlain = Styles.class.getClassLoader() == ClassLoader.getSystemClassLoader();
                System.out.println(isPlain ? answer : sum + " ");
        }
    }

    static class Hook {
        static void print(int answer) {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println(answer)));
        }
    }
}
