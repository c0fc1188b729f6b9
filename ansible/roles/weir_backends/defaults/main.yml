---
weir_backends_folder: ~/.local/share/weir/bundles
# Archives on the operator's machine. NAME.tgz holds the folder NAME, and NAME/.complete last.
weir_backends_bundles: []
