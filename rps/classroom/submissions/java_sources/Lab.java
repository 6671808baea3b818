// Lets a class with makeMove(top, middle, bottom) play over the line protocol.
// This program starts once for every pairing of bots, so it avoids library
// classes that are slow to load.
package rps_lab;

import java.io.*;
import java.lang.reflect.*;
import java.net.*;
import java.security.*;
import java.util.*;

import static java.nio.charset.StandardCharsets.UTF_8;

public class Lab {
    public static final Random CHANCE = new Random();
    static final List<String> ROWS = Arrays.asList("TOP", "MIDDLE", "BOTTOM");
    static final int MOST_FRAMES = 6;

    // Use raw streams, because the usual wrappers take more time than most
    // players do.
    static final InputStream REQUESTS = new FileInputStream(FileDescriptor.in);
    static final OutputStream ANSWERS = new FileOutputStream(FileDescriptor.out);
    static final PrintStream PRINTS = System.err;
    static final Map<Class<?>, Field> PARTS = new HashMap<>();

    static String ownFile;
    static Throwable lastReturn;

    public static <T> T returned(T move) {
        lastReturn = new Throwable();
        return move;
    }

    public static <T> T seeded(T random) {
        if (random instanceof Random) {
            ((Random) random).setSeed(CHANCE.nextLong());
        }
        return random;
    }

    public static SplittableRandom seeded(SplittableRandom unseeded) {
        return new SplittableRandom(CHANCE.nextLong());
    }

    // The default SecureRandom mixes a seed with its own entropy, so its
    // output does not repeat. SHA1PRNG depends only on the seed.
    public static SecureRandom seeded(SecureRandom unseeded) {
        try {
            SecureRandom random = SecureRandom.getInstance("SHA1PRNG");
            random.setSeed(CHANCE.nextLong());
            return random;
        } catch (NoSuchAlgorithmException missing) {
            return unseeded;
        }
    }

    // Replaces Java's ThreadLocalRandom, which cannot be seeded. The methods
    // with bounds are defined here because Random lacks them before JDK 17.
    public static class ThreadLocalRandom extends Random {
        public static ThreadLocalRandom current() {
            return seeded(new ThreadLocalRandom());
        }

        public int nextInt(int a, int b) { return ints(1, a, b).sum(); }
        public long nextLong(long b) { return nextLong(0, b); }
        public long nextLong(long a, long b) { return longs(1, a, b).sum(); }
        public double nextDouble(double b) { return nextDouble(0, b); }
        public double nextDouble(double a, double b) {
            return doubles(1, a, b).sum();
        }
    }

    public static double seeded(double unseeded) {
        return CHANCE.nextDouble();
    }

    // A teacher's Move class may give its fields any names, so the row and the
    // count are found by their types.
    public static int rowOf(Object move) {
        Enum<?> row = part(move, Enum.class);
        if (row == null) return -1;
        int named = ROWS.indexOf(row.name());
        return named >= 0 ? named : row.ordinal();
    }

    public static int countOf(Object move) {
        return part(move, Integer.class);
    }

    static <T> T part(Object move, Class<T> type) {
        Field known = PARTS.get(type);
        if (known != null && known.getDeclaringClass().isInstance(move)) {
            return type.cast(valueOf(known, move));
        }
        List<Field> fields = new ArrayList<>();
        for (Class<?> each = move.getClass(); each.getClassLoader() != null;
                each = each.getSuperclass()) {
            for (Field field : each.getDeclaredFields()) {
                if (type.isInstance(valueOf(field, move))) fields.add(field);
            }
        }
        if (fields.size() > 1) keepThoseGiven(fields, move);
        if (fields.isEmpty() && type == Enum.class) return null;
        if (fields.isEmpty()) notAMove(move);
        PARTS.put(type, fields.get(0));
        return type.cast(valueOf(fields.get(0), move));
    }

    // Keeps only the fields that store the arguments of Move's constructor.
    // They are found by constructing sample moves.
    static void keepThoseGiven(List<Field> fields, Object move) {
        for (Constructor<?> maker : move.getClass().getDeclaredConstructors()) {
            Class<?>[] takes = maker.getParameterTypes();
            if (takes.length != 2 || !takes[0].isEnum()) continue;
            try {
                maker.setAccessible(true);
                for (int count = 1; count <= 2; count++) {
                    Object row = takes[0].getEnumConstants()[count % 2];
                    Object sample = maker.newInstance(row, count);
                    for (Field field : new ArrayList<>(fields)) {
                        Object value = valueOf(field, sample);
                        if (value != row && !Objects.equals(value, count)) {
                            fields.remove(field);
                        }
                    }
                }
                return;
            } catch (ReflectiveOperationException | RuntimeException refused) {
                break;
            }
        }
        notAMove(move);
    }

    static Object valueOf(Field field, Object move) {
        if (Modifier.isStatic(field.getModifiers())) return null;
        try {
            field.setAccessible(true);
            return field.get(move);
        } catch (IllegalAccessException impossible) {
            throw new AssertionError(impossible);
        }
    }

    static void notAMove(Object move) {
        fail("illegal move", "it returned a " + move.getClass().getName()
                + ", but a Move must keep the Row and the int that it is made "
                + "from", lastReturn);
    }

    // The arguments are the name of the player's class and the name of its
    // file.
    public static void main(String[] args) {
        ownFile = args[1];
        Thread playing = Thread.currentThread();
        Runtime.getRuntime().addShutdownHook(new Thread() {
            public void run() {
                Throwable here = new Throwable();
                here.setStackTrace(playing.getStackTrace());
                fail("exit", "it called System.exit(). A player must play to "
                        + "the end", here);
            }
        });
        try {
            while (playMatch(args[0])) say("ready");
        } catch (NoSuchMethodException missing) {
            fail("exception", args[0] + " needs a constructor that takes "
                    + "nothing, and makeMove(int, int, int)", null);
        } catch (Throwable thrown) {
            while (thrown.getCause() != null
                    && (thrown instanceof InvocationTargetException
                        || thrown instanceof ExceptionInInitializerError)) {
                thrown = thrown.getCause();
            }
            fail(thrown instanceof OutOfMemoryError ? "memory" : "exception",
                 thrown.toString(), thrown);
        }
        // Exit even if the player has left threads running.
        Runtime.getRuntime().halt(0);
    }

    // Plays one match with a new class loader, so that static fields do not
    // carry over between matches. Returns true if the match ended normally and
    // left the JVM's global state unchanged, so that another match can follow.
    static boolean playMatch(String name) throws Exception {
        System.setOut(PRINTS);
        System.setErr(PRINTS);
        System.setIn(new ByteArrayInputStream(new byte[0]));
        String[] paths = System.getProperty("java.class.path")
                .split(File.pathSeparator);
        URL[] places = new URL[paths.length];
        for (int each = 0; each < paths.length; each++) {
            places[each] = new File(paths[each]).toURI().toURL();
        }
        List<Object> before = sharedState();
        try (URLClassLoader fresh = new URLClassLoader(
                places, ClassLoader.getPlatformClassLoader()) {
            protected Class<?> findClass(String wanted)
                    throws ClassNotFoundException {
                return wanted.equals(Lab.class.getName())
                        ? Lab.class : super.findClass(wanted);
            }
        }) {
            return serve(Class.forName(name, false, fresh))
                    && before.equals(sharedState());
        }
    }

    static List<Object> sharedState() {
        return Arrays.asList(new HashMap<>(System.getProperties()),
                Thread.activeCount(), Thread.currentThread().getName(),
                Locale.getDefault());
    }

    static boolean serve(Class<?> type) throws Exception {
        Constructor<?> constructor = type.getDeclaredConstructor();
        Method makeMove = makeMoveOf(type);
        constructor.setAccessible(true);
        makeMove.setAccessible(true);
        Object player = null;
        // Each request is one short line, and the next is not sent until this
        // one is answered, so one read returns exactly one request.
        byte[] line = new byte[4096];
        for (int size; (size = REQUESTS.read(line)) > 0; ) {
            String[] words = new String(line, 0, size - 1, UTF_8).split(" ");
            if (words[0].equals("start")) {
                CHANCE.setSeed(Long.parseLong(words[2]));
                player = constructor.newInstance();
                say("ready");
            } else if (words[0].equals("end")) {
                return true;
            } else if (words.length != 4) {
                fail("illegal move", "makeMove plays only three rows", null);
            } else {
                Object[] rows = {Integer.valueOf(words[1]),
                        Integer.valueOf(words[2]), Integer.valueOf(words[3])};
                answer(makeMove.invoke(player, rows), rows);
            }
        }
        return false;
    }

    static void say(String line) {
        try {
            ANSWERS.write(line.concat("\n").getBytes(UTF_8));
        } catch (IOException gone) {
            Runtime.getRuntime().halt(1);
        }
    }

    static Method makeMoveOf(Class<?> type) throws NoSuchMethodException {
        try {
            return type.getDeclaredMethod(
                    "makeMove", int.class, int.class, int.class);
        } catch (NoSuchMethodException missing) {
            if (type.getSuperclass() == null) throw missing;
            return makeMoveOf(type.getSuperclass());
        }
    }

    static void answer(Object move, Object[] rows) {
        if (move == null) {
            fail("illegal move", "makeMove returned null", lastReturn);
        }
        int row = rowOf(move), count = countOf(move);
        if (row < 0 || row >= rows.length) {
            fail("illegal move", "its Move has no row", lastReturn);
        }
        if (count < 1 || count > (Integer) rows[row]) {
            fail("illegal move", "it took " + count + " from " + ROWS.get(row)
                    + ", which has " + rows[row], lastReturn);
        }
        say(row + " " + count);
    }

    // Reports a fault and exits. The report is one tab-separated line:
    // "fault", the kind, the cause, the location, and the player's stack
    // frames.
    static void fail(String kind, String cause, Throwable at) {
        String place = "";
        StringBuilder frames = new StringBuilder();
        int shown = 0;
        for (StackTraceElement frame
                : at == null ? new StackTraceElement[0] : at.getStackTrace()) {
            if (frame.getModuleName() != null || frame.getLineNumber() < 1
                    || frame.getClassName().startsWith("rps_lab.")) continue;
            String here =
                    frame.getFileName() + ", line " + frame.getLineNumber();
            // Prefer a line in the student's own file, since an exception
            // thrown in the teacher's Move is caused by the student's call.
            if (place.isEmpty() || !place.startsWith(ownFile + ",")
                    && ownFile.equals(frame.getFileName())) place = here;
            if (shown++ < MOST_FRAMES) {
                frames.insert(0, "\t" + here + ", in " + frame.getMethodName());
            }
        }
        cause = cause.substring(0, Math.min(300, cause.length()));
        say("fault\t" + kind + "\t" + cause.replaceAll("\\s", " ")
                + "\t" + (place.isEmpty() ? ownFile : place) + frames);
        Runtime.getRuntime().halt(1);
    }
}
