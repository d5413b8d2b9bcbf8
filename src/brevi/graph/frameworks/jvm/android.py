"""Android's class hierarchy, so that an extension of `Context` applies to an `Activity`.

The stubs under `stubs/kotlin/` describe `LiveData`, `viewModels` and Compose.
"""

from __future__ import annotations

from typing import ClassVar, Final

from brevi.graph.frameworks.base import Framework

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


class Android(Framework):
    superclasses: ClassVar = {
        name: parent for parent, names in _CHILDREN.items() for name in names.split()
    }
    # Many classes have moved between these.
    class_packages = ("android.", "androidx.", "com.google.android.material.")


FRAMEWORK: Final = Android
