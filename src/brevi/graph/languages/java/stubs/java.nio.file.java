package java.nio.file;

interface Watchable {}
interface Path extends Comparable<Path>, Iterable<Path>, Watchable {
  static Path of(Object... parts); Path resolve(Object other); Path getParent(); java.io.File toFile();
}
final class Paths { static Path get(Object... parts); }
final class Files {
  static java.io.InputStream newInputStream(Object... what); static java.io.OutputStream newOutputStream(Object... what);
  static java.io.BufferedReader newBufferedReader(Object... what); static java.io.BufferedWriter newBufferedWriter(Object... what);
  static byte[] readAllBytes(Path file); static String readString(Object... what); static java.util.List<String> readAllLines(Object... what);
}
