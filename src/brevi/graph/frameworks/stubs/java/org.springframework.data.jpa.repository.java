package org.springframework.data.jpa.repository;

import java.util.*;
import org.springframework.data.domain.*;
import org.springframework.data.jpa.domain.Specification;
import org.springframework.data.repository.*;

interface JpaRepository<T, ID> extends ListCrudRepository<T, ID>, ListPagingAndSortingRepository<T, ID> {
  <S extends T> S saveAndFlush(S entity); <S extends T> List<S> saveAllAndFlush(Iterable<S> entities);
  T getReferenceById(ID id); T getById(ID id); T getOne(ID id);
}
interface JpaSpecificationExecutor<T> {
  Optional<T> findOne(Specification<T> test); List<T> findAll(Specification<T> test);
  List<T> findAll(Specification<T> test, Sort sort); Page<T> findAll(Specification<T> test, Pageable page);
}
