package java.io;

interface Serializable {}
interface Flushable {}
interface Closeable extends AutoCloseable {}
class File implements Serializable, Comparable<File> { java.nio.file.Path toPath(); String getName(); String getPath(); String getAbsolutePath(); }
class IOException extends Exception {}
class EOFException extends IOException {}
class FileNotFoundException extends IOException {}
class UncheckedIOException extends RuntimeException {}

abstract class Reader implements Readable, Closeable {}
class StringReader extends Reader {}
class CharArrayReader extends Reader {}
class BufferedReader extends Reader { String readLine(); }
class InputStreamReader extends Reader {}
class FileReader extends InputStreamReader {}

abstract class Writer implements Appendable, Closeable, Flushable {}
class StringWriter extends Writer {}
class CharArrayWriter extends Writer {}
class BufferedWriter extends Writer {}
class PrintWriter extends Writer {}
class OutputStreamWriter extends Writer {}
class FileWriter extends OutputStreamWriter {}

abstract class InputStream implements Closeable { byte[] readAllBytes(); }
class ByteArrayInputStream extends InputStream {}
class FileInputStream extends InputStream {}
class FilterInputStream extends InputStream {}
class BufferedInputStream extends FilterInputStream {}

abstract class OutputStream implements Closeable, Flushable {}
class ByteArrayOutputStream extends OutputStream { byte[] toByteArray(); }
class FileOutputStream extends OutputStream {}
class FilterOutputStream extends OutputStream {}
class BufferedOutputStream extends FilterOutputStream {}
class PrintStream extends FilterOutputStream implements Appendable {}
