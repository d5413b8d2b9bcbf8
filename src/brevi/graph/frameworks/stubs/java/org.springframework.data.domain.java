package org.springframework.data.domain;

import java.util.*;
import java.util.function.*;
import java.util.stream.*;

interface Pageable {}
class PageRequest implements Pageable { static PageRequest of(int page, int size, Object... order); }
class Sort { static Sort by(Object... order); Sort ascending(); Sort descending(); }
interface Slice<T> extends Iterable<T> {
  List<T> getContent(); List<T> toList(); Stream<T> stream(); Stream<T> get(); <U> Slice<U> map(Function<T, U> change);
}
interface Page<T> extends Slice<T> { <U> Page<U> map(Function<T, U> change); }
class PageImpl<T> implements Page<T> { PageImpl(List<T> content, Object... more); }
