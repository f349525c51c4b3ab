from flask import Blueprint, request

from verifier.files.writing import write_atomically
from verifier.local_page.folder import name_in_folder, unused_name

routes = Blueprint("listing", __name__)


@routes.post("/upload")
def upload() -> dict[str, object]:
    stored = []
    for file in request.files.getlist("files"):
        path = unused_name(name_in_folder((file.filename or "").replace("\\", "/").rpartition("/")[2]))
        write_atomically(path, file.read())
        stored.append({"name": file.filename, "path": path, "refused": None})
    return {"files": stored}
