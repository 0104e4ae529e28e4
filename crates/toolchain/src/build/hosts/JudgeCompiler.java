// Compiles one program after another in one JVM, which is slow to start and quick once it has.
//
// Its argument is Kotlin's folder; with none, it compiles Java. Descriptor 3 is a socket, with the requests and
// reports of JudgeHost.java. A request's arguments are the compiler's own.

import java.io.*;
import java.lang.reflect.Field;
import java.net.*;
import java.util.Arrays;
import javax.tools.ToolProvider;

public class JudgeCompiler {
    public static void main(String[] kotlinHome) throws Exception {
        Class<?> kotlin = kotlinHome.length == 0 ? null : loadKotlin(kotlinHome[0]);
        // This is how the javac command passes it on.
        System.setProperty("env.class.path", System.getenv().getOrDefault("CLASSPATH", "."));

        FileDescriptor channel = new FileDescriptor();
        Field number = FileDescriptor.class.getDeclaredField("fd");
        number.setAccessible(true);
        number.setInt(channel, 3);
        InputStream requests = new FileInputStream(channel);
        OutputStream reports = new FileOutputStream(channel);
        reports.write("0 0 0 1".getBytes());
        byte[] request = new byte[8192];
        for (int length; (length = requests.read(request)) > 0; ) {
            String[] words = new String(request, 1, length - 1).split("\0", -1);
            String[] arguments = Arrays.copyOf(words, words.length - 1);
            boolean isBuilt = kotlin == null ? compileJava(arguments) : compileKotlin(kotlin, arguments);
            System.out.flush();
            System.err.flush();
            reports.write((isBuilt ? "0 0 0 1" : "256 0 0 1").getBytes());
        }
        Runtime.getRuntime().halt(0);
    }

    private static boolean compileJava(String[] arguments) {
        return ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments) == 0;
    }

    private static Class<?> loadKotlin(String home) throws Exception {
        System.setProperty("kotlin.home", home);
        System.setProperty("java.awt.headless", "true");
        URL[] jars = {new File(home, "lib/kotlin-compiler.jar").toURI().toURL()};
        ClassLoader classes = new URLClassLoader(jars, ClassLoader.getSystemClassLoader());
        Thread.currentThread().setContextClassLoader(classes);
        return classes.loadClass("org.jetbrains.kotlin.cli.jvm.K2JVMCompiler");
    }

    private static boolean compileKotlin(Class<?> kotlin, String[] arguments) throws Exception {
        Object compiler = kotlin.getConstructor().newInstance();
        Object exit = kotlin.getMethod("exec", PrintStream.class, String[].class).invoke(compiler, System.err, arguments);
        return exit.toString().equals("OK");
    }
}
