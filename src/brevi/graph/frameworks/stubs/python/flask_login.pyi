current_user = __loaded_user__()
