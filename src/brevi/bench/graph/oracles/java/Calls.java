import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import java.util.regex.*;
import javax.lang.model.element.*;
import javax.lang.model.type.*;
import javax.lang.model.util.*;
import javax.tools.*;

/** Prints, for each call in the listed files, where javac says that it goes. */
public class Calls {
  static final PrintStream OUT =
      new PrintStream(new BufferedOutputStream(System.out), false, StandardCharsets.UTF_8);
  static final Map<Element, String> DECLARED = new HashMap<>();
  static final Map<Name, List<ExecutableElement>> METHODS = new HashMap<>();
  static final Map<Element, List<Element>> OVERRIDES = new HashMap<>();
  static Path root;
  static Trees trees;
  static Elements elements;
  static Types types;

  public static void main(String[] arguments) throws IOException {
    root = Path.of(arguments[0]);
    var compiler = ToolProvider.getSystemJavaCompiler();
    var files = compiler.getStandardFileManager(error -> {}, null, StandardCharsets.UTF_8);
    var paths = Files.readAllLines(Path.of(arguments[1])).stream().map(root::resolve).toList();
    var options = List.of("-proc:none", "-XDshould-stop.ifError=FLOW", "-implicit:none");
    var sources = files.getJavaFileObjectsFromPaths(paths);
    var task = (JavacTask) compiler.getTask(null, files, error -> {}, options, null, sources);
    var units = task.parse();
    task.analyze();
    trees = Trees.instance(task);
    elements = task.getElements();
    types = task.getTypes();
    for (var unit : units) new Declarations(unit).scan(unit, null);
    for (var unit : units) new Sites(unit).scan(unit, null);
    OUT.flush();
  }

  static String quoted(CharSequence text) {
    return '"' + text.toString().replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }

  abstract static class InFile extends TreePathScanner<Void, Void> {
    final CompilationUnitTree unit;
    final String file;

    InFile(CompilationUnitTree unit) {
      this.unit = unit;
      file = root.relativize(Path.of(unit.getSourceFile().toUri())).toString().replace('\\', '/');
    }

    int start(Tree tree) {
      return (int) trees.getSourcePositions().getStartPosition(unit, tree);
    }

    /** It is negative for what the compiler has added. */
    int end(Tree tree) {
      return tree == null ? -1 : (int) trees.getSourcePositions().getEndPosition(unit, tree);
    }

    /** The fields that a site and a target share. */
    String place(CharSequence name, int at, int start) {
      var lines = unit.getLineMap();
      return "\"file\":" + quoted(file) + ",\"name\":" + quoted(name)
          + ",\"line\":" + lines.getLineNumber(at) + ",\"start_line\":" + lines.getLineNumber(start);
    }
  }

  static class Declarations extends InFile {
    final String text;

    Declarations(CompilationUnitTree unit) throws IOException {
      super(unit);
      text = unit.getSourceFile().getCharContent(true).toString();
    }

    @Override
    public Void visitClass(ClassTree tree, Void none) {
      if (!tree.getSimpleName().isEmpty()) add(tree, tree.getSimpleName(), end(tree.getModifiers()));
      return super.visitClass(tree, none);
    }

    @Override
    public Void visitMethod(MethodTree tree, Void none) {
      if (end(tree) >= 0 && trees.getElement(getCurrentPath()) instanceof ExecutableElement method) {
        var named = method.getKind() == ElementKind.CONSTRUCTOR ? method.getEnclosingElement() : method;
        add(tree, named.getSimpleName(), Math.max(end(tree.getModifiers()), end(tree.getReturnType())));
        METHODS.computeIfAbsent(method.getSimpleName(), name -> new ArrayList<>()).add(method);
      }
      return super.visitMethod(tree, none);
    }

    void add(Tree tree, Name name, int after) {
      int start = start(tree);
      var found = Pattern.compile("(?<![\\w$])" + Pattern.quote(name.toString()) + "(?![\\w$])").matcher(text);
      var element = trees.getElement(getCurrentPath());
      if (element == null || start < 0 || !found.find(Math.max(start, after))) return;
      int comment = trees.getDocComment(getCurrentPath()) == null ? -1 : text.lastIndexOf("/**", start);
      long doc = unit.getLineMap().getLineNumber(comment < 0 ? start : comment);
      DECLARED.put(element, "{" + place(name, found.start(), start) + ",\"doc_line\":" + doc + "}");
    }
  }

  static class Sites extends InFile {
    /** The names that are imported from a dependency, which is not there. */
    final Set<String> foreign = new HashSet<>();

    Sites(CompilationUnitTree unit) {
      super(unit);
    }

    @Override
    public Void visitImport(ImportTree tree, Void none) {
      if (tree.getQualifiedIdentifier() instanceof MemberSelectTree name) {
        var type = tree.isStatic() ? name.getExpression() : name;
        if (elements.getTypeElement(type.toString()) == null) foreign.add(name.getIdentifier().toString());
      }
      return null;
    }

    @Override
    public Void visitMethodInvocation(MethodInvocationTree tree, Void none) {
      var callee = tree.getMethodSelect();
      if (end(tree) >= 0) judge(tree, callee, element(callee), tree.getArguments());
      return super.visitMethodInvocation(tree, none);
    }

    @Override
    public Void visitNewClass(NewClassTree tree, Void none) {
      Tree type = tree.getIdentifier();
      if (type instanceof ParameterizedTypeTree generic) type = generic.getType();
      if (type instanceof AnnotatedTypeTree annotated) type = annotated.getUnderlyingType();
      if (end(type) >= 0) {
        var created = trees.getElement(getCurrentPath());
        judge(tree, type, tree.getClassBody() == null ? created : inherited(tree, type), tree.getArguments());
      }
      return super.visitNewClass(tree, none);
    }

    /** An anonymous class runs its parent's constructor, through one that the compiler writes. */
    Element inherited(NewClassTree tree, Tree type) {
      var parent = element(type);
      if (parent == null || parent.getKind().isInterface()) return parent;
      for (var member : tree.getClassBody().getMembers()) {
        if (member instanceof MethodTree method && method.getName().contentEquals("<init>")
            && method.getBody().getStatements().get(0) instanceof ExpressionStatementTree first
            && first.getExpression() instanceof MethodInvocationTree call) {
          return element(call.getMethodSelect());
        }
      }
      return null;
    }

    void judge(Tree call, Tree callee, Element target, List<? extends ExpressionTree> arguments) {
      var name = callee instanceof MemberSelectTree member ? member.getIdentifier().toString() : callee.toString();
      var head = callee instanceof MemberSelectTree member ? member.getExpression() : callee;
      var targets = new ArrayList<Element>();
      String status;
      if (target == null || target.asType().getKind() == TypeKind.ERROR) {
        status = head instanceof IdentifierTree && foreign.contains(head.toString()) ? "external" : "unknown";
      } else {
        if (target.getKind() == ElementKind.CONSTRUCTOR) targets.add(target.getEnclosingElement());
        targets.add(target);
        targets.removeIf(each -> !DECLARED.containsKey(each));
        status = targets.isEmpty() ? "external" : "internal";
        boolean isShared = callee instanceof IdentifierTree && foreign.contains(name);
        boolean isGuess = arguments.stream().anyMatch(this::isMissing)
            ? isShared || hasRival(target)
            : isShared && !takes(target, arguments) || wantsMissing(target) && hasRival(target);
        if (!targets.isEmpty() && isGuess) {
          status = "unknown";
          targets.clear();
        }
      }
      var overrides = status.equals("internal") ? OVERRIDES.computeIfAbsent(target, Calls::overriding) : List.<Element>of();
      OUT.println("{" + place(name, end(callee) - 1, start(call)) + ",\"status\":\"" + status
          + "\",\"targets\":" + listed(targets) + ",\"overrides\":" + listed(overrides) + "}");
    }

    Element element(Tree tree) {
      return trees.getElement(new TreePath(getCurrentPath(), tree));
    }

    /** With the right overload in a missing dependency, javac offers one that does not fit. */
    boolean takes(Element target, List<? extends ExpressionTree> arguments) {
      if (!(target instanceof ExecutableElement method) || method.isVarArgs()) return true;
      if (method.getParameters().size() != arguments.size()) return false;
      for (int i = 0; i < arguments.size(); i++) {
        var given = trees.getTypeMirror(new TreePath(getCurrentPath(), arguments.get(i)));
        if (!types.isAssignable(given, types.erasure(method.getParameters().get(i).asType()))) return false;
      }
      return true;
    }

    boolean isMissing(ExpressionTree argument) {
      var type = trees.getTypeMirror(new TreePath(getCurrentPath(), argument));
      return type == null || type.getKind() == TypeKind.ERROR;
    }
  }

  static boolean wantsMissing(Element target) {
    return target instanceof ExecutableElement method
        && method.getParameters().stream().anyMatch(each -> each.asType().getKind() == TypeKind.ERROR);
  }

  /** A missing type fits every parameter, so javac's choice among overloads then means nothing. */
  static boolean hasRival(Element target) {
    if (!(target instanceof ExecutableElement chosen)) return false;
    return elements.getAllMembers((TypeElement) chosen.getEnclosingElement()).stream()
        .anyMatch(member -> member != chosen && member instanceof ExecutableElement other
            && other.getSimpleName().equals(chosen.getSimpleName())
            && !elements.overrides(chosen, other, (TypeElement) chosen.getEnclosingElement())
            && (other.isVarArgs() || other.getParameters().size() == chosen.getParameters().size()));
  }

  static List<Element> overriding(Element target) {
    var found = new ArrayList<Element>();
    for (var method : METHODS.getOrDefault(target.getSimpleName(), List.of())) {
      if (target instanceof ExecutableElement base && DECLARED.containsKey(method)
          && elements.overrides(method, base, (TypeElement) method.getEnclosingElement())) {
        found.add(method);
      }
    }
    return found;
  }

  static String listed(List<Element> found) {
    return "[" + String.join(",", found.stream().map(DECLARED::get).toList()) + "]";
  }
}
