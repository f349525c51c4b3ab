from flask import Blueprint

routes = Blueprint("player", __name__)
