"""One module for each kind of task: it chooses the recipes and words the answer."""
