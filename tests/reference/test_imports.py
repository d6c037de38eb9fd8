import graphlib

import grimp


def test_no_file_is_in_a_circle_of_imports():
    # import-linter compares siblings, so it misses a circle through a folder's own __init__.py.
    graph = grimp.build_graph("deputy", exclude_type_checking_imports=False, cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}

    order = list(graphlib.TopologicalSorter(imports).static_order())

    assert order.index("deputy.session") < order.index("deputy.runtime")
