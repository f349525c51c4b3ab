from flask import Blueprint

routes = Blueprint("referee", __name__)
