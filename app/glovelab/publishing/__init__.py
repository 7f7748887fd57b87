"""The site as a folder of static files.

1. `site_text` reads a teacher's own text, if there is one, into a temporary library.
2. `runtime` fetches Python for a browser, and `engine_files` packs the app to run on it.
3. `site_files` asks the app for every page, and for every file that a page links to.
4. `site_folder` writes them, in place of only those files that it wrote before.
"""
