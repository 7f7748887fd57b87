"""From a reader's settings to what widgets and exercises show. Start at the first two:

    settings    the settings of a page; `controls` describes their sliders and menus
    stages      text → corpus → table → fit → vectors, each cached under the settings that it depends on

The other modules compute from those stages:

    of a table     cells, context_counts, quotes, svd_steps
    of a fit       fit_summary, kept_fits, metrics, playback, seeds
    of any method  method_scores, contest_runs, set_choice
    example words  example_words, named_words, word_choice
"""
