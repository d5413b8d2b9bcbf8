package org.springframework.data.mongodb.repository;

import org.springframework.data.repository.*;

interface MongoRepository<T, ID> extends ListCrudRepository<T, ID>, ListPagingAndSortingRepository<T, ID> {
  <S extends T> S insert(S entity);
}
