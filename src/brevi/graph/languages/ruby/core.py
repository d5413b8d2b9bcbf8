"""The methods of Ruby's core classes, grouped by what they return."""

from __future__ import annotations

from typing import Final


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
ONE: Final = _words(
    "first last pop shift sample min max min_by max_by find detect at fetch delete_at next peek []"
    " dig deq"
)
"""The methods that return one item of a collection."""
SOME: Final = _words(
    "each each_entry reverse_each select select! filter find_all reject reject! sort sort! sort_by"
    " sort_by! reverse reverse! uniq uniq! compact compact! take take_while drop drop_while to_a"
    " to_set shuffle rotate lazy force grep_v delete_if keep_if - & << push append unshift add"
    " each_with_index with_index values_at cycle entries difference intersection"
)
"""The methods that return a collection of the same items."""
MAPS: Final = _words("map map! collect filter_map")
VISITS: Final = _words(
    "any? all? none? one? count sum flat_map group_by partition to_h find_index index index_by grep"
    " minmax_by chunk"
)
SAME_HASH: Final = _words("merge merge! select reject filter slice except compact to_h each")
INDEXES: Final = ("[]", "at", "fetch", "dig")
BLOCK_RESULTS: Final = _words("then yield_self synchronize")
"""The methods that return the value of their block."""

_NUMERIC: Final = _words("+ - * / % abs")
RESULTS: Final = {
    "String": {
        "String": _words(
            "+ * % upcase downcase capitalize swapcase strip lstrip rstrip chomp chop squeeze sub"
            " gsub tr delete delete_prefix delete_suffix reverse center ljust rjust encode"
        ),
        "Integer": _words("size length bytesize to_i count ord"),
        "Symbol": _words("to_sym"),
    },
    "Integer": {"Integer": _NUMERIC | _words("succ pred to_i")},
    "Float": {"Float": _NUMERIC, "Integer": _words("to_i")},
    "File": {"String": _words("basename dirname extname expand_path read")},
}
"""For each core class, its methods by the class that they return."""
PIECES: Final = _words("split lines chars")
"""The methods that split a string."""
