// Runs a program again and again in one JVM, with fresh classes and fresh streams each time.
//
// Its arguments are what would start the program: `-cp PATH CLASS` or `-jar FILE`. Descriptor 3 is a socket.
// A request is a letter, then arguments that each end in NUL. A report is a wait status, microseconds,
// 0, and 1 if the run left nothing behind. Judge refills descriptor 0 for each run, and drains 1 and 2.

import java.io.*;
import java.lang.reflect.*;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import java.util.jar.JarFile;

public class JudgeHost {
    private static final FileDescriptor[] STANDARD = {FileDescriptor.in, FileDescriptor.out, FileDescriptor.err};
    private static final Field NUMBER = field("fd"), IS_CLOSED = field("closed");
    private static final Field OWNER = field("parent"), OTHER_OWNERS = field("otherParents");
    private static final int RUNNING = -1;
    /** What a program does with these would outlast its run. */
    private static final List<String> LASTING =
            Arrays.asList("addShutdownHook", "setSecurityManager", "setDefaultUncaughtExceptionHandler");

    private static final Map<String, byte[]> classFiles = new ConcurrentHashMap<>();
    private static URLClassLoader classPath;
    /** Java 8 has no such method. */
    private static Method forgetCleanup;
    private static volatile boolean mayHaveLastingEffects;
    private static volatile int exitCode;

    public static void main(String[] command) throws Exception {
        List<URL> places = new ArrayList<>();
        for (String place : command[1].split(":")) places.add(new File(place).toURI().toURL());
        classPath = new URLClassLoader(places.toArray(new URL[0]), null);
        String mainClass = command[0].equals("-jar")
                ? new JarFile(command[1]).getManifest().getMainAttributes().getValue("Main-Class")
                : command[2];
        System.setProperty("java.class.path", command[1]);
        Properties properties = System.getProperties();
        Locale locale = Locale.getDefault();
        for (Method method : FileDescriptor.class.getDeclaredMethods()) {
            if (method.getName().equals("unregisterCleanup")) (forgetCleanup = method).setAccessible(true);
        }

        FileDescriptor channel = new FileDescriptor();
        NUMBER.setInt(channel, 3);
        InputStream requests = new FileInputStream(channel);
        OutputStream reports = new FileOutputStream(channel);
        reports.write("0 0 0 1".getBytes());
        byte[] request = new byte[8192];
        for (int length; (length = requests.read(request)) > 0; ) {
            String[] words = new String(request, 1, length - 1).split("\0", -1);
            System.setProperties((Properties) properties.clone());
            Locale.setDefault(locale);
            long start = System.nanoTime();
            boolean isClean = run(mainClass, Arrays.copyOf(words, words.length - 1));
            long microseconds = (System.nanoTime() - start) / 1000;
            // Garbage would otherwise grow until the JVM looked as if it needed all its memory.
            Runtime jvm = Runtime.getRuntime();
            if (jvm.totalMemory() - jvm.freeMemory() > jvm.maxMemory() / 4) System.gc();
            StringBuilder report = new StringBuilder().append(exitCode << 8).append(' ').append(microseconds);
            reports.write(report.append(isClean ? " 0 1" : " 0 0").toString().getBytes());
        }
        Runtime.getRuntime().halt(0);
    }

    /** Returns whether the next run would be none the wiser. */
    private static boolean run(String mainClass, String[] arguments) throws Exception {
        for (int number = 0; number < STANDARD.length; number++) reopen(number);
        Output output = new Output(FileDescriptor.out);
        String encoding = System.getProperty("stdout.encoding", Charset.defaultCharset().name());
        System.setIn(new BufferedInputStream(new FileInputStream(FileDescriptor.in)));
        System.setOut(new PrintStream(output, true, encoding));
        System.setErr(new PrintStream(new Output(FileDescriptor.err), true, encoding));
        exitCode = RUNNING;
        MainThread main = new MainThread(mainClass, arguments);
        main.start();
        boolean isAlone = awaitThreads();
        end(main.hasThrown ? 1 : 0);
        return isAlone && !mayHaveLastingEffects && !output.holdsBytes();
    }

    /** Stands for `System.exit`. With the streams closed, no `finally` block can print anything. */
    public static void exit(int code) throws Exception {
        end(code & 255);
        throw new Error("the program has exited");
    }

    private static synchronized void end(int code) throws Exception {
        if (exitCode != RUNNING) return;
        exitCode = code;
        for (FileDescriptor stream : STANDARD) {
            OWNER.set(stream, null);
            OTHER_OWNERS.set(stream, null);
            new FileOutputStream(stream).close();
        }
    }

    /** Waits as a JVM does before it ends. Returns whether no thread of the program is left. */
    private static boolean awaitThreads() throws InterruptedException {
        while (true) {
            Thread[] threads = new Thread[Thread.activeCount() + 8];
            int count = Thread.enumerate(threads);
            Thread awaited = null;
            for (int place = 0; place < count; place++) {
                if (threads[place] != Thread.currentThread() && !threads[place].isDaemon()) awaited = threads[place];
            }
            if (awaited == null) return count == 1;
            boolean hadExited = exitCode != RUNNING;
            awaited.join(20);
            if (hadExited && awaited.isAlive()) return false;
        }
    }

    /** Points a standard descriptor at a copy of the real one, which the program is free to close. */
    private static void reopen(int number) throws Exception {
        String path = "/proc/self/fd/".concat(Integer.toString(number));
        FileDescriptor copy = number == 0 ? new FileInputStream(path).getFD() : new FileOutputStream(path).getFD();
        NUMBER.setInt(STANDARD[number], NUMBER.getInt(copy));
        IS_CLOSED.setBoolean(STANDARD[number], false);
        // The copy must not close it once more when it is collected.
        NUMBER.setInt(copy, -1);
        if (forgetCleanup != null) forgetCleanup.invoke(copy);
    }

    private static Field field(String name) {
        try {
            Field field = FileDescriptor.class.getDeclaredField(name);
            field.setAccessible(true);
            return field;
        } catch (NoSuchFieldException missing) {
            throw new IllegalStateException(missing);
        }
    }

    private static class Output extends BufferedOutputStream {
        Output(FileDescriptor stream) {
            super(new FileOutputStream(stream));
        }

        /** Whether a real JVM would have lost them depends on the size of its buffer. */
        boolean holdsBytes() {
            return count > 0;
        }
    }

    private static class MainThread extends Thread {
        private final String mainClass;
        private final String[] arguments;
        volatile boolean hasThrown;

        MainThread(String mainClass, String[] arguments) {
            super("main");
            this.mainClass = mainClass;
            this.arguments = arguments;
            setContextClassLoader(new FreshClasses());
        }

        @Override
        public void run() {
            try {
                Method main = Class.forName(mainClass, true, getContextClassLoader()).getMethod("main", String[].class);
                main.setAccessible(true);
                main.invoke(null, (Object) arguments);
            } catch (Throwable thrown) {
                hasThrown = true;
            }
        }
    }

    private static class FreshClasses extends ClassLoader {
        FreshClasses() {
            super(ClassLoader.getSystemClassLoader().getParent());
        }

        @Override
        protected URL findResource(String name) {
            return classPath.findResource(name);
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (name.equals("JudgeHost")) return JudgeHost.class;
            if (!classFiles.containsKey(name)) {
                URL place = findResource(name.replace('.', '/').concat(".class"));
                if (place == null) throw new ClassNotFoundException(name);
                ByteArrayOutputStream file = new ByteArrayOutputStream();
                try (InputStream stream = new BufferedInputStream(place.openStream())) {
                    for (int next; (next = stream.read()) >= 0; ) file.write(next);
                    classFiles.put(name, withOwnExit(file.toByteArray()));
                } catch (IOException cause) {
                    throw new ClassNotFoundException(name, cause);
                }
            }
            byte[] file = classFiles.get(name);
            return defineClass(name, file, 0, file.length);
        }
    }

    /** The class file, with its constant for `System.exit` pointing at `JudgeHost.exit`. */
    private static byte[] withOwnExit(byte[] file) throws IOException {
        final int text = 1, longNumber = 5, doubleNumber = 6, classConstant = 7, methodConstant = 10;
        // The bytes that follow each tag.
        final int[] sizes = {0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};
        ByteBuffer bytes = ByteBuffer.wrap(file);
        int count = bytes.getChar(8), end = 10;
        int[] starts = new int[count];
        String[] texts = new String[count];
        for (int constant = 1; constant < count; constant++) {
            int tag = file[end];
            starts[constant] = end + 1;
            if (tag == text) {
                texts[constant] = new String(file, end + 3, bytes.getChar(end + 1), "ISO-8859-1");
                if (LASTING.contains(texts[constant])) mayHaveLastingEffects = true;
                end += texts[constant].length();
            }
            end += 1 + sizes[tag];
            if (tag == longNumber || tag == doubleNumber) constant++;
        }
        for (int start : starts) {
            if (start == 0 || file[start - 1] != methodConstant) continue;
            String owner = texts[bytes.getChar(starts[bytes.getChar(start)])];
            String name = texts[bytes.getChar(starts[bytes.getChar(start + 2)])];
            if (owner.equals("java/lang/System") && name.equals("exit")) bytes.putChar(start, (char) (count + 1));
        }
        bytes.putChar(8, (char) (count + 2));
        ByteArrayOutputStream patched = new ByteArrayOutputStream();
        DataOutputStream writer = new DataOutputStream(patched);
        writer.write(file, 0, end);
        writer.writeByte(text);
        writer.writeUTF("JudgeHost");
        writer.writeByte(classConstant);
        writer.writeShort(count);
        writer.write(file, end, file.length - end);
        return patched.toByteArray();
    }
}
