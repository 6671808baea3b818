// Parses and compiles the Java of a whole class of students in one long-lived
// process. It never runs their code and opens no files: sources and jars are
// sent as Base64, with one line for each request or answer.
import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.*;
import java.net.URI;
import java.time.LocalDateTime;
import java.util.*;
import java.util.zip.*;
import javax.lang.model.element.Modifier;
import javax.tools.*;

import static java.nio.charset.StandardCharsets.UTF_8;

class Builder {
    static final JavaCompiler JAVAC = ToolProvider.getSystemJavaCompiler();
    static final JavaFileManager FILES =
            JAVAC.getStandardFileManager(null, Locale.ROOT, UTF_8);
    // Compile string concatenation inline, because the default method slows
    // down the start of every match.
    static final List<String> OPTIONS = List.of(
            "-proc:none", "-implicit:none", "-nowarn", "-g",
            "-XDstringConcat=inline");

    // Each request is a command word, followed by each file's URL-encoded name
    // and Base64-encoded text.
    public static void main(String[] args) throws IOException {
        // Check that random number generators work. In a sandbox, the JDK may
        // be missing system files that they need.
        new java.security.SecureRandom().nextInt();
        var requests = new BufferedReader(new InputStreamReader(System.in));
        var answers = new PrintStream(System.out, true, UTF_8);
        for (String line; (line = requests.readLine()) != null; ) {
            String[] words = line.split(" ", -1);
            var sources = new ArrayList<Source>();
            for (int i = 1; i < words.length; i += 2) {
                byte[] text = Base64.getDecoder().decode(words[i + 1]);
                sources.add(new Source(words[i], new String(text, UTF_8)));
            }
            answers.println(
                    words[0].equals("start") ? "ready"
                    : words[0].equals("outline") ? outline(sources.get(0))
                    : compile(sources, words[0].equals("compile-for-lab")));
        }
    }

    static class Source extends SimpleJavaFileObject {
        final StringBuilder text;

        Source(String name, String text) {
            super(URI.create("file:///" + name), Kind.SOURCE);
            this.text = new StringBuilder(text);
        }

        public CharSequence getCharContent(boolean lenient) {
            return text.toString();
        }

        // Let a public class be in a file of any name, because both teaching
        // platforms and students rename files.
        public boolean isNameCompatible(String name, Kind kind) {
            // Exclude the special names module-info and package-info.
            return !name.contains("-");
        }
    }

    static JavacTask task(List<Source> sources, JavaFileManager files,
                          DiagnosticListener<JavaFileObject> problems) {
        return (JavacTask) JAVAC.getTask(
                new StringWriter(), files, problems, OPTIONS, null, sources);
    }

    static String firstError(DiagnosticCollector<JavaFileObject> problems) {
        for (var each : problems.getDiagnostics()) {
            if (each.getKind() != Diagnostic.Kind.ERROR) continue;
            var file = each.getSource();
            return "error " + (file == null ? "/" : file.toUri().getRawPath())
                    + " " + each.getLineNumber() + " " + each.getCode() + " "
                    + each.getMessage(Locale.ROOT).replaceAll("\\s+", " ");
        }
        return "";
    }

    // Returns tab-separated facts about the source, such as "class Foo".
    static String outline(Source source) throws IOException {
        var problems = new DiagnosticCollector<JavaFileObject>();
        var unit = task(List.of(source), FILES, problems).parse()
                .iterator().next();
        var facts = new LinkedHashSet<String>();
        facts.add("package " + Objects.toString(unit.getPackageName(), ""));
        new TreeScanner<Void, Void>() {
            public Void visitIdentifier(IdentifierTree node, Void v) {
                facts.add("word " + node.getName());
                return null;
            }

            public Void visitMemberSelect(MemberSelectTree node, Void v) {
                facts.add("word " + node.getIdentifier());
                return super.visitMemberSelect(node, v);
            }

            public Void visitImport(ImportTree node, Void v) {
                facts.add("import " + node.getQualifiedIdentifier());
                return super.visitImport(node, v);
            }

            public Void visitLiteral(LiteralTree node, Void v) {
                String text = String.valueOf(node.getValue()).strip();
                if (text.equalsIgnoreCase("ready")) facts.add("says ready");
                return null;
            }
        }.scan(unit, null);
        for (Tree type : unit.getTypeDecls()) {
            if (type instanceof ClassTree) describe((ClassTree) type, facts);
        }
        facts.add(firstError(problems));
        return String.join("\t", facts);
    }

    static void describe(ClassTree type, Set<String> facts) {
        var name = type.getSimpleName();
        facts.add("class " + name);
        if (type.getKind() == Tree.Kind.INTERFACE
                || type.getModifiers().getFlags().contains(Modifier.ABSTRACT)) {
            facts.add("abstract " + name);
        }
        if (type.getExtendsClause() != null) {
            facts.add("extends " + name + " "
                    + type.getExtendsClause().toString().split("\\s")[0]);
        }
        for (Tree face : type.getImplementsClause()) {
            if (Fitter.is(face, "Player")) facts.add("is-a-Player " + name);
        }
        for (Tree member : type.getMembers()) {
            if (!(member instanceof MethodTree)) continue;
            var method = (MethodTree) member;
            if (method.getName().contentEquals("main")) {
                facts.add("main " + name);
            } else if (method.getName().contentEquals("makeMove")
                    && method.getParameters().size() == 3) {
                facts.add("makeMove " + name);
                if (Fitter.is(method.getReturnType(), "Move")) {
                    facts.add("returns-Move " + name);
                }
            }
        }
    }

    static String compile(List<Source> sources, boolean isForLab)
            throws IOException {
        if (isForLab) fitToLab(sources);
        var classes = new TreeMap<String, ByteArrayOutputStream>();
        var inMemory = new ForwardingJavaFileManager<>(FILES) {
            public JavaFileObject getJavaFileForOutput(
                    Location location, String name, JavaFileObject.Kind kind,
                    FileObject sibling) {
                return new SimpleJavaFileObject(URI.create("out:/a"), kind) {
                    public OutputStream openOutputStream() {
                        classes.put(name, new ByteArrayOutputStream());
                        return classes.get(name);
                    }
                };
            }
        };
        var problems = new DiagnosticCollector<JavaFileObject>();
        if (!task(sources, inMemory, problems).call()) {
            return firstError(problems);
        }
        var jar = new ByteArrayOutputStream();
        try (var zip = new ZipOutputStream(jar)) {
            for (String name : classes.keySet()) {
                var entry = new ZipEntry(name.replace('.', '/') + ".class");
                // Use a fixed timestamp, so that the same source always gives
                // the same jar. The bot's version is a hash of the jar.
                entry.setTimeLocal(LocalDateTime.of(2000, 1, 1, 0, 0));
                zip.putNextEntry(entry);
                classes.get(name).writeTo(zip);
            }
        }
        return "jar " + Base64.getEncoder().encodeToString(jar.toByteArray());
    }

    // Rewrites the students' sources for the Java Nim lab. The lab's Player
    // interface takes no seed, so unseeded random number generators are given
    // the match's seed. A Move does not record where it was created, so each
    // return in makeMove is made to record its line. Line numbers do not
    // change. The first source is Lab.java, which is left alone.
    static void fitToLab(List<Source> sources) throws IOException {
        for (Source source : sources.subList(1, sources.size())) {
            var task = task(List.of(source), FILES, problem -> { });
            var fitter = new Fitter(task);
            fitter.scan(fitter.unit, false);
            fitter.insertions.descendingMap().forEach(
                    (at, text) -> source.text.insert(at.intValue(), text));
        }
    }

    static class Fitter extends TreeScanner<Void, Boolean> {
        static final String LOCAL = "ThreadLocalRandom";
        final List<Tree> imports = new ArrayList<>();
        final CompilationUnitTree unit;
        final SourcePositions positions;
        final TreeMap<Long, String> insertions = new TreeMap<>();

        Fitter(JavacTask task) throws IOException {
            unit = task.parse().iterator().next();
            positions = Trees.instance(task).getSourcePositions();
        }

        void wrap(Tree node, String before) {
            insert(positions.getStartPosition(unit, node), before);
            insert(positions.getEndPosition(unit, node), ")");
        }

        void insert(long at, String text) {
            if (at >= 0) insertions.merge(at, text, String::concat);
        }

        public Void visitMethod(MethodTree node, Boolean isInMakeMove) {
            return super.visitMethod(node, node.getParameters().size() == 3
                    && node.getName().contentEquals("makeMove"));
        }

        public Void visitLambdaExpression(LambdaExpressionTree node,
                                          Boolean isInMakeMove) {
            return super.visitLambdaExpression(node, false);
        }

        public Void visitReturn(ReturnTree node, Boolean isInMakeMove) {
            if (isInMakeMove && node.getExpression() != null) {
                wrap(node.getExpression(), " rps_lab.Lab.returned(");
            }
            return super.visitReturn(node, isInMakeMove);
        }

        public Void visitNewClass(NewClassTree node, Boolean isInMakeMove) {
            Tree type = node.getIdentifier();
            boolean isUnseeded = node.getArguments().isEmpty();
            if (isUnseeded && (is(type, "Random") || is(type, "SecureRandom")
                               || is(type, "SplittableRandom"))) {
                wrap(node, " rps_lab.Lab.seeded(");
            }
            return super.visitNewClass(node, isInMakeMove);
        }

        public Void visitMethodInvocation(MethodInvocationTree node,
                                          Boolean isInMakeMove) {
            if (calls(node, "Math", "random")) {
                wrap(node, " rps_lab.Lab.seeded(");
            } else if (calls(node, "Collections", "shuffle")
                    && node.getArguments().size() == 1) {
                insert(positions.getEndPosition(unit, node) - 1,
                       ", rps_lab.Lab.CHANCE");
            }
            return super.visitMethodInvocation(node, isInMakeMove);
        }

        public Void visitImport(ImportTree node, Boolean isInMakeMove) {
            imports.add(node.getQualifiedIdentifier());
            return null;
        }

        public Void visitIdentifier(IdentifierTree node, Boolean isInMakeMove) {
            if (is(node, LOCAL)) {
                insert(positions.getStartPosition(unit, node), "rps_lab.Lab.");
            }
            return null;
        }

        public Void visitMemberSelect(MemberSelectTree node,
                                      Boolean isInMakeMove) {
            if (is(node, "java.util.concurrent." + LOCAL)) {
                insert(positions.getStartPosition(unit, node), "/*");
                insert(positions.getEndPosition(unit, node),
                       "*/rps_lab.Lab." + LOCAL);
            }
            return super.visitMemberSelect(node, isInMakeMove);
        }

        // Returns true if the node calls type.method, either by its qualified
        // name or through a static import that no method in this file hides.
        boolean calls(MethodInvocationTree node, String type, String method) {
            Tree called = node.getMethodSelect();
            return is(called, type + "." + method)
                    || called.toString().equals(method) && !declares(method)
                    && imports.stream().anyMatch(each -> is(each, type + ".*")
                            || is(each, type + "." + method));
        }

        boolean declares(String method) {
            var names = new HashSet<String>();
            new TreeScanner<Void, Void>() {
                public Void visitMethod(MethodTree node, Void v) {
                    names.add(node.getName().toString());
                    return super.visitMethod(node, v);
                }
            }.scan(unit, null);
            return names.contains(method);
        }

        static boolean is(Tree node, String name) {
            return ("." + node).endsWith("." + name);
        }
    }
}
