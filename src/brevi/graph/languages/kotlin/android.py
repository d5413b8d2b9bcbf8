"""Which of Android's classes extends which, for the extensions that applications give them."""

from __future__ import annotations

from typing import Final

_CHILDREN: Final = {
    "Context": "ContextWrapper",
    "ContextWrapper": "Activity Application Service",
    "Activity": "ComponentActivity",
    "ComponentActivity": "FragmentActivity",
    "FragmentActivity": "AppCompatActivity",
    "Service": "IntentService JobService LifecycleService",
    "Fragment": "DialogFragment ListFragment PreferenceFragmentCompat",
    "DialogFragment": "AppCompatDialogFragment BottomSheetDialogFragment",
    "ViewModel": "AndroidViewModel",
    "NavController": "NavHostController",
    "View": "ImageView ProgressBar TextView ViewGroup",
    "ImageView": "AppCompatImageView ImageButton",
    "TextView": "AppCompatTextView Button EditText",
    "EditText": "AppCompatEditText",
    "ViewGroup": "ConstraintLayout FrameLayout LinearLayout RecyclerView RelativeLayout Toolbar",
}
_PARENT: Final = {name: parent for parent, names in _CHILDREN.items() for name in names.split()}


def descends(one: str, other: str) -> bool:
    """Both are the full names of types outside the project."""
    if not (one.startswith("android") and other.startswith("android")):
        return False
    name, ancestor = one.rpartition(".")[2], other.rpartition(".")[2]
    while name in _PARENT:
        name = _PARENT[name]
        if name == ancestor:
            return True
    return False
