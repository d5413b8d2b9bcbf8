type Class<T> = new (...all: any[]) => T
type Where<T> = Partial<T> | Partial<T>[]
interface Find<T> { where?: Where<T>; select?: Partial<T>; relations?: Partial<T>; order?: Partial<T> }

export class Repository<T> {
  manager: EntityManager
  create(values?: Partial<T>): T
  merge(entity: T, ...values): T
  preload(values: Partial<T>): Promise<T>
  save(entities: Partial<T>[], options?): Promise<T[]>
  save(entity: Partial<T>, options?): Promise<T>
  insert(values: Where<T>)
  update(which, values: Partial<T>)
  find(options?: Find<T>): Promise<T[]>
  findBy(where: Where<T>): Promise<T[]>
  findByIds(ids, options?): Promise<T[]>
  findAndCount(options?: Find<T>): Promise<[T[], number]>
  findAndCountBy(where: Where<T>): Promise<[T[], number]>
  findOne(options?: Find<T>, more?): Promise<T>
  findOneOrFail(options?: Find<T>, more?): Promise<T>
  findOneBy(where: Where<T>): Promise<T>
  findOneByOrFail(where: Where<T>): Promise<T>
  createQueryBuilder(alias?, runner?): SelectQueryBuilder<T>
  extend<More>(methods: More): this & More
}
export class TreeRepository<T> extends Repository<T> {}
export class MongoRepository<T> extends Repository<T> {}

type Step<T> = (...all: any[]) => SelectQueryBuilder<T>
export class SelectQueryBuilder<T> {
  select: Step<T>; addSelect: Step<T>; distinct: Step<T>; withDeleted: Step<T>
  where: Step<T>; andWhere: Step<T>; orWhere: Step<T>; whereInIds: Step<T>
  leftJoin: Step<T>; innerJoin: Step<T>; leftJoinAndSelect: Step<T>; innerJoinAndSelect: Step<T>
  groupBy: Step<T>; having: Step<T>; orderBy: Step<T>; addOrderBy: Step<T>
  skip: Step<T>; take: Step<T>; limit: Step<T>; offset: Step<T>
  setParameter: Step<T>; setParameters: Step<T>; setLock: Step<T>; cache: Step<T>
  getOne(): Promise<T>
  getOneOrFail(): Promise<T>
  getMany(): Promise<T[]>
  getManyAndCount(): Promise<[T[], number]>
}

declare class Source {
  getRepository<T>(entity: Class<T>): Repository<T>
  createQueryBuilder<T>(entity?: Class<T>, alias?): SelectQueryBuilder<T>
  transaction<R>(work: (manager: EntityManager) => R): R
}
export class DataSource extends Source { manager: EntityManager }
export { DataSource as Connection }
export class EntityManager extends Source {
  create<T>(entity: Class<T>, values?): T
  find<T>(entity: Class<T>, options?): Promise<T[]>
  findBy<T>(entity: Class<T>, where): Promise<T[]>
  findOne<T>(entity: Class<T>, options?): Promise<T>
  findOneOrFail<T>(entity: Class<T>, options?): Promise<T>
  findOneBy<T>(entity: Class<T>, where): Promise<T>
  findOneByOrFail<T>(entity: Class<T>, where): Promise<T>
}
export function getRepository<T>(entity: Class<T>): Repository<T>
export type Relation<T> = T

type Link = <T>(target: (type?) => Class<T>, inverse?: (other: T) => any, options?) => any
export const OneToOne: Link, OneToMany: Link, ManyToOne: Link, ManyToMany: Link
