"""Android's class hierarchy, so that an extension of `Context` applies to an `Activity`.

The stubs under `stubs/kotlin/` describe `LiveData`, `viewModels` and Compose.
"""

from __future__ import annotations

from typing import Final

from brevi.graph.frameworks.base import Framework

_PACKAGES: Final = ("android.", "androidx.", "com.google.android.material.")
"""Classes are matched by simple name within these, since many have moved between them."""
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


class Android(Framework):
    @staticmethod
    def extends(name: str, ancestor: str) -> bool:
        if not (name.startswith(_PACKAGES) and ancestor.startswith(_PACKAGES)):
            return False
        name, ancestor = name.rpartition(".")[2], ancestor.rpartition(".")[2]
        while name in _PARENT and _PARENT[name] != ancestor:
            name = _PARENT[name]
        return name in _PARENT


FRAMEWORK: Final = Android
