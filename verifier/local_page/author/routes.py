from flask import Blueprint

routes = Blueprint("author", __name__)
