"""Serves one app on loopback, over new data in the working folder: serve.py NAME PORT.

It runs in the apps' environment. Each function prepares the data and gives the command that serves it.
"""

import itertools
import os
import sqlite3
import subprocess
import sys
from pathlib import Path

HOST = "127.0.0.1"
PASSWORD = "orchard-lamp-41"
BIRDS = ["Avocet", "Bittern", "Curlew", "Dunlin", "Eider", "Fulmar", "Gannet", "Heron", "Ibis", "Jay", "Kestrel"]
PLACES = ["Marsh", "Estuary", "Cliffs", "Meadow"]
SIGHTINGS = list(itertools.product(PLACES, BIRDS))


def run(*command: str) -> None:
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def managed(port: str) -> list[str]:
    """A Django project with an administrator and some other users."""
    users = f"""
from django.contrib.auth.models import Group, User
User.objects.create_superuser("admin", "admin@example.org", {PASSWORD!r})
for name in {BIRDS}:
    Group.objects.create(name=name + " watchers")
    for place in {PLACES[:2]}:
        User.objects.create(username=f"{{name}}.{{place}}".lower(), first_name=name, last_name=place)
"""
    run("python", "manage.py", "migrate")
    run("python", "manage.py", "shell", "-c", users)
    return ["python", "manage.py", "runserver", "--noreload", f"{HOST}:{port}"]


def django(port: str) -> list[str]:
    run("django-admin", "startproject", "reserve", ".")
    return managed(port)


def wagtail(port: str) -> list[str]:
    run("wagtail", "start", "reserve", ".")
    with Path("reserve/settings/base.py").open("a") as settings:
        settings.write("WAGTAIL_ENABLE_UPDATE_CHECK = False\nWAGTAIL_GRAVATAR_PROVIDER_URL = None\n")
    return managed(port)


def datasette(port: str) -> list[str]:
    with sqlite3.connect("survey.db") as database:
        for table in ("spring", "autumn"):
            database.execute(f"create table {table} (id integer primary key, place text, bird text, seen integer)")
            rows = [(place, bird, len(table + bird) * 7 % 23) for place, bird in SIGHTINGS]
            database.executemany(f"insert into {table} values (null, ?, ?, ?)", rows[:: 1 if table == "spring" else -1])
    return ["datasette", "survey.db", "--host", HOST, "--port", port]


def roundup(port: str) -> list[str]:
    settings = f"tracker_web=http://{HOST}:{port}/bugs/,mail_domain=example.org,mail_host={HOST},mail_debug=mail.log"
    run("roundup-admin", "-i", "bugs", "install", "classic", "sqlite", settings)
    run("roundup-admin", "-i", "bugs", "initialise", PASSWORD)
    # Not roundup-server, which refuses to run as root, as in a container.
    server = f"""
from wsgiref.simple_server import make_server
from wsgiref.util import shift_path_info
from roundup.cgi.wsgi_handler import RequestDispatcher
tracker = RequestDispatcher("bugs")
def mounted(request, reply):
    shift_path_info(request)
    return tracker(request, reply)
make_server({HOST!r}, {port}, mounted).serve_forever()
"""
    return ["python", "-c", server]


def optuna(port: str) -> list[str]:
    import optuna

    for name in ("nest-height", "feeder-spacing", "hide-position"):
        sampler = optuna.samplers.RandomSampler(len(name))
        study = optuna.create_study(study_name=name, storage="sqlite:///studies.db", sampler=sampler)
        study.optimize(lambda trial: (trial.suggest_float("x", 0, 9) - 4) ** 2, n_trials=14)
    return ["optuna-dashboard", "sqlite:///studies.db", "--host", HOST, "--port", port]


def supervisor(port: str) -> list[str]:
    programs = "".join(f"[program:{bird.lower()}-camera]\ncommand=sleep 3600\n" for bird in BIRDS)
    Path("supervisord.conf").write_text(
        f"[supervisord]\nnodaemon=true\nchildlogdir=.\n[inet_http_server]\nport={HOST}:{port}\n{programs}"
        "[rpcinterface:supervisor]\nsupervisor.rpcinterface_factory=supervisor.rpcinterface:make_main_rpcinterface\n"
    )
    return ["supervisord", "-c", "supervisord.conf"]


def mkdocs(port: str) -> list[str]:
    Path("docs/places").mkdir(parents=True)
    Path("mkdocs.yml").write_text("site_name: Field guide\ntheme: {name: mkdocs, highlightjs: false}\n")
    pages = {"index": "Welcome", "visiting": "Visiting"} | {f"places/{place.lower()}": place for place in PLACES}
    for number, (path, title) in enumerate(pages.items()):
        sections = (
            f"## {bird}\n\nLook for the {bird.lower()} from hide {number + len(bird)}, an hour after dawn.\n"
            for bird in BIRDS[number:] + BIRDS[: number // 2]
        )
        Path(f"docs/{path}.md").write_text("\n".join([f"# {title}\n", *sections]))
    run("mkdocs", "build")
    return ["python", "-m", "http.server", "--bind", HOST, "--directory", "site", port]


def trac(port: str) -> list[str]:
    run("trac-admin", "project", "initenv", "Reserve", "sqlite:db/trac.db")
    run("trac-admin", "project", "permission", "add", "anonymous", "TRAC_ADMIN")
    # Trac fails beside these two, which other apps need.
    server = "import sys; sys.modules.update(babel=None, multipart=None); import trac.web.standalone as s; s.main()"
    return ["python", "-c", server, "--single-env", "--hostname", HOST, "--port", port, "project"]


def fava(port: str) -> list[str]:
    entries = ['option "title" "Reserve"', 'option "operating_currency" "EUR"', "2024-01-01 open Assets:Bank"]
    entries += [f"2024-01-01 open {side}:{place}" for side in ("Expenses", "Income") for place in PLACES]
    for number, (place, bird) in enumerate(SIGHTINGS):
        side, amount = ("Expenses", 12 + number) if number % 3 else ("Income", -90 - number)
        day = f"2024-{number // 4 + 1:02}-{number % 4 * 6 + 2:02}"
        entries.append(f'{day} * "{place} fund" "{bird} survey"\n  {side}:{place} {amount}.00 EUR\n  Assets:Bank')
    Path("books.beancount").write_text("\n".join(entries) + "\n")
    return ["fava", "--host", HOST, "--port", port, "books.beancount"]


def locust(port: str) -> list[str]:
    # Its users send nothing: they only report made-up requests.
    Path("locustfile.py").write_text(f"""
import random
from locust import User, constant, task
class Visitor(User):
    wait_time = constant(0.3)
    @task
    def visit(self):
        self.environment.events.request.fire(
            request_type="GET", name="/" + random.choice({PLACES}).lower(), response_length=512,
            response_time=random.randint(8, 90), exception=OSError("Timed out") if random.random() < 0.2 else None)
""")
    return ["locust", "--web-host", HOST, "--web-port", port, "--only-summary"]


def notebook(port: str) -> list[str]:
    for place, bird in SIGHTINGS:
        Path("files", place).mkdir(parents=True, exist_ok=True)
        Path("files", f"{bird}.txt").write_text(f"{bird}\n")
        Path("files", f"{bird}-{place}.csv").write_text("day,seen\n")
    os.environ |= {f"JUPYTER_{name}_DIR": os.path.abspath(name) for name in ("CONFIG", "DATA", "RUNTIME")}
    flags = ["--no-browser", "--allow-root", f"--ip={HOST}", f"--port={port}", f"--IdentityProvider.token={PASSWORD}"]
    offline = ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
    return ["jupyter-notebook", *flags, *offline, "files"]


if __name__ == "__main__":
    apps = (django, wagtail, datasette, roundup, optuna, supervisor, mkdocs, trac, fava, locust, notebook)
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    command = {app.__name__: app for app in apps}[sys.argv[1]](sys.argv[2])
    os.execvp(command[0], command)
