"""What the core classes do with the objects that they hold.

Ruby cannot state that `first` returns an element, so this is a table and not a stub. An array, a
set or an enumerator is `External("Array", (element,))`, a hash `External("Hash", (key, value))`.
"""

from __future__ import annotations

from typing import Final

from brevi.graph.resolve.part import Part
from brevi.graph.resolve.values import (
    EXTERNAL,
    NEVER,
    NULL,
    UNKNOWN,
    Class,
    External,
    Tuple,
    Value,
    options,
)


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


ITSELF: Final = _words("dup clone freeze tap itself presence extend")
OBJECT: Final = ITSELF | _words(
    "class singleton_class then yield_self nil? is_a? kind_of? instance_of? respond_to? frozen?"
    " to_s inspect hash eql? equal? == != === =~ <=> object_id send __send__ public_send method"
    " methods instance_variable_get instance_variable_set instance_variable_defined? to_enum"
    " instance_variables instance_eval instance_exec enum_for define_singleton_method"
)
KERNEL: Final = OBJECT | _words(
    "puts print p pp warn raise fail require require_relative load autoload loop lambda proc"
    " format sprintf printf sleep rand srand catch throw block_given? binding caller exit exit!"
    " abort at_exit system exec spawn fork trap open gets select eval caller_locations __dir__"
    " __method__ Array String Integer Float Hash Rational Complex initialize initialize_copy"
    " method_missing respond_to_missing?"
)
MODULE: Final = _words(
    "include prepend attr attr_reader attr_writer attr_accessor private public protected name"
    " module_function private_constant private_class_method public_class_method alias_method"
    " define_method remove_method undef_method const_get const_set const_defined? constants"
    " class_eval module_eval class_exec ancestors superclass allocate instance_method inherited"
    " instance_methods method_defined? included extended ruby2_keywords deprecate_constant new"
)
MAIN: Final = _words("describe include extend private public using task desc namespace gem")
GEM_ANCESTORS: Final = {
    "Minitest::Test": "Minitest::Assertions",
    "Minitest::Spec": "Minitest::Test",
    "ActiveSupport::TestCase": "Minitest::Test",
    "ActionDispatch::IntegrationTest": "ActiveSupport::TestCase",
    "ActionController::TestCase": "ActiveSupport::TestCase",
}
_EXPECTS_ERROR: Final = _words("assert_raises assert_raise raise_error must_raise")
_FINDERS: Final = _words(
    "find find_by find_by! create create! find_or_create_by find_or_create_by! first! take!"
    " find_or_initialize_by"
)
"""What gives one record, of an Active Record class or of a query."""
_QUERIES: Final = _words(
    "all where not order reorder limit offset includes preload eager_load joins left_joins distinct"
    " unscoped find_each"
)
_ONE: Final = _words(
    "first last pop shift sample min max min_by max_by find detect at fetch delete_at next peek []"
)
_SOME: Final = _QUERIES | _words(
    "each each_entry reverse_each select select! filter find_all reject reject! sort sort! sort_by"
    " sort_by! reverse reverse! uniq uniq! compact compact! take take_while drop drop_while to_a"
    " to_set shuffle rotate lazy force grep_v delete_if keep_if - & << push append unshift add"
    " each_with_index with_index values_at cycle entries"
)
_MAPS: Final = _words("map map! collect filter_map")
_VISITS: Final = _words(
    "any? all? none? one? count sum flat_map group_by partition to_h find_index index index_by grep"
)
_SAME_HASH: Final = _words("merge merge! select reject filter slice except compact to_h each")


class Library(Part):
    def array(self, item: Value) -> Value:
        return self.values.make(External, "Array", (item,))

    def _row(self, *items: Value) -> Value:
        return self.values.make(Tuple, None, items)

    def element(self, value: Value) -> Value:
        found: list[Value] = []
        for each in options(value):
            if type(each) is Tuple:
                found += each.parts
            elif type(each) is External and each.head in ("Array", "Hash", "Set"):
                found += [self._row(*each.parts)] if len(each.parts) == 2 else each.parts
            elif each is not NULL:
                found.append(UNKNOWN)
        return self.values.union(found)

    def item(self, value: Value, position: int) -> Value:
        """What a target of a multiple assignment gets."""
        found: list[Value] = []
        for each in options(value):
            if type(each) is not Tuple:
                found.append(self.element(each))
            elif position < len(each.parts):
                found.append(each.parts[position])
        return self.values.union(found)

    def filled(self, value: Value, item: Value) -> Value:
        """A container after an item was put into it."""
        found: list[Value] = []
        for each in options(value):
            if type(each) is External and each.head in ("Array", "Set", "Queue"):
                each = self.array(self.values.union([*each.parts, item]))  # noqa: PLW2901
            elif type(each) is External and each.head == "Hash":
                held = self.values.union([*each.parts[1:], item])
                each = self.values.make(External, "Hash", (UNKNOWN, held))  # noqa: PLW2901
            found.append(each)
        return self.values.union(found)

    def yields(self, receiver: Value, name: str, argument: Value) -> Value:
        """The arguments that a method gives its block."""
        if name in ("tap", "then", "yield_self"):
            return self._row(receiver)
        if name in _EXPECTS_ERROR and type(argument) is Class:
            return self._row(argument.parts[0])
        item = self.element(receiver)
        if receiver.head == "Hash" and name in ("each_value", "transform_values"):
            return self._row(self.item(item, 1))
        if name in ("each_with_index", "with_index"):
            return self._row(item, EXTERNAL)
        if name in ("each_with_object", "with_object"):
            return self._row(item, argument)
        if name in ("inject", "reduce"):
            return self._row(item if argument is NEVER else argument, item)
        if name in ("each_slice", "each_cons"):
            return self._row(self.array(item))
        if name in ("sort", "sort!", "min", "max"):
            return self._row(item, item)
        visits = name in _SOME or name in _MAPS or name in _VISITS or name == "each_pair"
        return self._row(item) if visits or (name in _ONE and name != "fetch") else UNKNOWN

    def result(self, receiver: Value, name: str, block: Value, argument: Value) -> Value:
        """`block` and `argument` are `NEVER` where the call has none."""
        if name in ITSELF:
            return receiver
        if name in ("then", "yield_self", "synchronize"):
            return block
        if name in _MAPS and block is not NEVER:
            return self.array(block)
        if name in ("each_with_object", "with_object"):
            return argument
        if name in ("to_s", "inspect", "join"):
            return self.values.make(External, "String")
        if type(argument) is Class and name in _EXPECTS_ERROR:
            return argument.parts[0]
        if name == "Array":
            return self.array(self.element(argument))
        if name in ("lambda", "proc"):
            return self.values.make(External, "Proc", (block,))
        if name == "new" and type(receiver) is External and not receiver.parts:
            return self._created(receiver, block, argument)
        if type(receiver) is Tuple or receiver.head == "Array":
            return self._of_array(receiver, name, block, argument)
        if receiver.head == "Hash" and receiver.parts:
            return self._of_hash(receiver, name, block)
        if receiver.head == "Proc" and receiver.parts and name in ("call", "[]"):
            return receiver.parts[0]
        if type(receiver) is not External:
            return UNKNOWN
        if name == "map" or name.startswith("each") or name == "times":
            return self.array(UNKNOWN)
        is_closed = receiver.head in ("String", "Symbol", "Integer", "Float", "Regexp", "File")
        return EXTERNAL if is_closed else UNKNOWN

    def _created(self, cls: Value, block: Value, argument: Value) -> Value:
        if cls.head == "Array" and block is not NEVER:
            return self.array(block)
        if cls.head == "Hash" and block is not NEVER:
            return self.values.make(External, "Hash", (UNKNOWN, block))
        return self.array(self.element(argument)) if cls.head == "Set" else cls

    def _of_array(self, receiver: Value, name: str, block: Value, argument: Value) -> Value:
        item = self.element(receiver)
        if type(receiver) is Tuple and receiver.parts and name in ("first", "last", "[]"):
            if name == "[]":
                return item if len(set(receiver.parts)) == 1 else UNKNOWN
            if argument is NEVER:
                return receiver.parts[0 if name == "first" else -1]
        if name in _FINDERS or name in ("build", "new"):
            return item
        if name in _ONE:
            is_index = name in ("[]", "at", "fetch", "delete_at") and argument.head != "Range"
            return item if is_index or argument is NEVER else self.array(item)
        if name in _SOME or name in _MAPS:
            return self.array(item)
        if name in ("+", "|", "concat"):
            return self.array(self.values.union([item, self.element(argument)]))
        if name == "flat_map":
            return self.array(self.element(block))
        if name == "flatten":
            flat = [self.element(e) if e.head in ("Array", None) else e for e in options(item)]
            return self.array(self.values.union(flat))
        if name == "partition":
            return self._row(self.array(item), self.array(item))
        if name == "group_by":
            return self.values.make(External, "Hash", (block, self.array(item)))
        return UNKNOWN

    def _of_hash(self, receiver: Value, name: str, block: Value) -> Value:
        key, value = receiver.parts[0], receiver.parts[-1]
        if name in ("[]", "fetch", "delete"):
            # A hash of several kinds of value is a record, and the key says which is meant.
            kinds = [each for each in options(value) if each is not NULL]
            is_mixed = any([type(each) is External for each in kinds]) and len(kinds) > 1
            return UNKNOWN if is_mixed else self.values.union([value, block])
        if name in ("values", "each_value", "values_at"):
            return self.array(value)
        if name == "transform_values":
            return self.values.make(External, "Hash", (key, block))
        return receiver if name in _SAME_HASH else UNKNOWN
