"""Serves one app over a new database in the working folder: serve.py NAME PORT. It runs in the apps' environment."""

import secrets
import sys
from typing import Any

from sqlalchemy import Boolean, Column, Engine, Integer, String, Text, create_engine
from sqlalchemy.orm import DeclarativeBase, Session

DATABASE = "records.db"
HOST = "127.0.0.1"


class Base(DeclarativeBase):
    id = Column(Integer, primary_key=True)


class Plant(Base):
    __tablename__ = "plant"
    name = Column(String(24), nullable=False, unique=True)
    supplier = Column(String(30), nullable=False)
    height = Column(Integer, nullable=False)
    hardy = Column(Boolean)
    care_notes = Column(Text)


class Vessel(Base):
    __tablename__ = "vessel"
    call_sign = Column(String(12), nullable=False, unique=True)
    home_port = Column(String(30), nullable=False)
    tonnage = Column(Integer, nullable=False)
    insured = Column(Boolean)


def database() -> Engine:
    engine = create_engine(f"sqlite:///{DATABASE}")
    Base.metadata.create_all(engine)
    with Session(engine) as session:
        for number, name in enumerate(["Lavender", "Foxglove", "Sage", "Hosta"], 1):
            session.add(Plant(name=name, supplier="Valley Nursery", height=17 * number, hardy=number > 2))
        for number, port in enumerate(["Bergen", "Cork", "Split", "Vigo"], 1):
            session.add(Vessel(call_sign=f"LK{number * 731}", home_port=port, tonnage=410 * number, insured=number < 3))
        session.commit()
    return engine


def flask_app() -> Any:
    from flask import Flask

    app = Flask(__name__)
    app.config.update(SECRET_KEY=secrets.token_hex(), SQLALCHEMY_DATABASE_URI="sqlite://")
    return app


def flask_admin(port: int) -> None:
    from flask_admin import Admin
    from flask_admin.contrib.sqla import ModelView
    from flask_babel import Babel
    from sqlalchemy.orm import scoped_session, sessionmaker

    app = flask_app()
    Babel(app)
    Admin(app, name="Greenhouse").add_view(ModelView(Plant, scoped_session(sessionmaker(database()))))
    app.run(HOST, port, threaded=False)


def appbuilder(port: int) -> None:
    from flask_appbuilder import AppBuilder
    from flask_appbuilder.models.sqla.base import SQLA

    app = flask_app()
    app.config.update(APP_NAME="Back office", AUTH_ROLE_PUBLIC="Admin", FAB_UPDATE_PERMS=True)
    app.config["LANGUAGES"] = {code: {"flag": code, "name": code} for code in ("en", "de", "es", "pl")}
    with app.app_context():
        AppBuilder(app, SQLA(app).session)
    app.run(HOST, port, threaded=False)


def sqlite_web(port: int) -> None:
    from sqlite_web.sqlite_web import main

    Vessel.__table__.drop(database())
    sys.argv = ["sqlite_web", "--no-browser", "--host", HOST, "--port", str(port), DATABASE]
    main()


def datasette(port: int) -> None:
    from datasette.cli import cli

    database()
    cli(["serve", DATABASE, "--host", HOST, "--port", str(port)])


def sqladmin(port: int) -> None:
    import uvicorn
    from sqladmin import Admin, ModelView
    from starlette.applications import Starlette

    class Vessels(ModelView, model=Vessel):
        column_list = "__all__"

    app = Starlette()
    Admin(app, database(), title="Harbour").add_view(Vessels)
    uvicorn.run(app, host=HOST, port=port)


if __name__ == "__main__":
    servers = [flask_admin, appbuilder, sqlite_web, datasette, sqladmin]
    {server.__name__.replace("_", "-"): server for server in servers}[sys.argv[1]](int(sys.argv[2]))
