import com.sun.source.util.JavacTask;
import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import javax.tools.*;

/** For each line of input, prints javac's errors for the Java files in the current folder. */
public class Check {
  public static void main(String[] arguments) throws IOException {
    var compiler = ToolProvider.getSystemJavaCompiler();
    var manager = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
    // A missing dependency must not stop javac from checking the rest.
    var options = List.of("-proc:none", "-Xmaxerrs", "100000", "--should-stop=ifError=FLOW");
    var input = new BufferedReader(new InputStreamReader(System.in));
    var root = Path.of("").toAbsolutePath();
    while (input.readLine() != null) {
      var errors = new DiagnosticCollector<JavaFileObject>();
      try (var files = Files.walk(root)) {
        var sources = files.filter(file -> file.toString().matches(".*(?<!-info)\\.java")).sorted();
        var units = manager.getJavaFileObjectsFromPaths(sources.toList());
        ((JavacTask) compiler.getTask(null, manager, errors, options, null, units)).analyze();
      }
      for (var error : errors.getDiagnostics()) {
        if (error.getKind() == Diagnostic.Kind.ERROR) {
          var path = root.relativize(Path.of(error.getSource().toUri()));
          var message = error.getMessage(Locale.ROOT).replaceAll("\\s+", " ");
          System.out.printf("%s\t%d\t%s\t%s\n", path, error.getLineNumber(), error.getCode(), message);
        }
      }
      System.out.print("\n");
    }
  }
}
