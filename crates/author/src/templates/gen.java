// Prints one random input for {problem}. The arguments are a seed and a size.

import java.util.SplittableRandom;
import java.util.StringJoiner;

public class Generator {
    public static void main(String[] args) {
        SplittableRandom random = new SplittableRandom(Long.parseUnsignedLong(args[0]));

        int n = 1 + random.nextInt(Integer.parseInt(args[1]));
        StringJoiner values = new StringJoiner(" ");
        for (int i = 0; i < n; i++) values.add(Integer.toString(1 + random.nextInt(100)));
        System.out.println(n + "\n" + values);
    }
}
