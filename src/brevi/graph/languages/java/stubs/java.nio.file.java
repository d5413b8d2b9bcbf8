package java.nio.file;

interface Path extends Comparable<Path>, Iterable<Path> {
  static Path of(Object... parts); Path resolve(Object other); Path getParent(); java.io.File toFile();
}
final class Paths { static Path get(Object... parts); }
