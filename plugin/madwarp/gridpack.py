"""Does in Python what a gridpack's shell scripts do around its jobs, with a dozen processes for each channel. A gridpack
with three jets has thousands of channels, and its jobs take milliseconds."""
import compileall
import gzip
import os
import shutil
import subprocess
from pathlib import Path
from typing import Any, Callable, Dict, List, Optional, Sequence

from .host import Host
from .launch import Declined, Launch

RESTORING = "bin/internal/restore_data"
JOB_TEMPLATE = "SubProcesses/refine.sh"

Job = Dict[str, Any]

# The jobs that MadGraph has written into each script.
scripts: Dict[Path, List[Job]] = {}


def restore_results(folder: Path) -> None:
    stored, working = folder / "default_results.dat", folder / "results.dat"
    if stored.exists():
        shutil.copyfile(stored, working)
    elif working.exists():
        shutil.copyfile(working, stored)


def restore_grids(present: Launch, *_: Any, **__: Any) -> int:
    """Puts back the results and grids of the survey, which an earlier run has overwritten."""
    top = present.directory / "SubProcesses"
    restore_results(top)
    for name in (top / "subproc.mg").read_text().split():
        restore_results(top / name)
        for grid in ("ftn25", "ftn26"):
            if (top / name / grid).exists():
                (top / name / grid).unlink()
        for channel in filter(Path.is_dir, (top / name).glob("G*")):
            restore_results(channel)
            if (channel / "default_ftn26.gz").exists():
                (channel / "ftn26").write_bytes(gzip.decompress((channel / "default_ftn26.gz").read_bytes()))
    return 0


def is_restoring(present: Launch, arguments: Any, *_: Any, **__: Any) -> bool:
    return present.is_gridpack and arguments == [os.path.join(present.command.me_dir, RESTORING), "default"]


def note_jobs(present: Launch, stock: Any, refiner: Any, template: str, jobs: List[Job],
              write_dir: Optional[str] = None) -> Any:
    result = stock(refiner, template, jobs, write_dir)
    written: Dict[Path, List[Job]] = {}
    for job in jobs if present.is_gridpack else []:
        folder = Path(write_dir or present.directory / "SubProcesses", job["P_dir"])
        written.setdefault(folder.resolve() / job["script_name"], []).append(dict(job))
    scripts.update(written)
    return result


def program_for(group: Path, job: Job) -> Path:
    """A read-only gridpack's jobs run in the user's folder, apart from their programs."""
    return group / "madevent" if (group / "madevent").exists() else Path(job["Ppath"], "madevent")


def start_program(group: Path, job: Job, environment: Dict[str, str]) -> int:
    """madevent finds its process number and its PDFs by the name that it is called by. It cuts that at a blank or at
    300 characters, and then silently writes the number 0. So the name is short, wherever the gridpack is."""
    folder, program = group / job["directory"], program_for(group, job)
    home = os.open(program.parent, os.O_PATH)
    try:
        with open(folder / "input_sg.txt", "rb") as given:
            name = "../madevent" if program.parent == group else f"/proc/self/fd/{home}/madevent"
            return subprocess.call([name], executable=program, cwd=folder, env=environment, stdin=given,
                                   stdout=subprocess.DEVNULL, stderr=1, pass_fds=[home])
    finally:
        os.close(home)


def run_job(group: Path, job: Job, environment: Dict[str, str]) -> None:
    """A job starts from the grid in ftn25, and leaves a better one in ftn26."""
    folder = group / job["directory"]
    first_grid, last_grid = folder / "ftn25", folder / "ftn26"
    if not folder.exists():
        folder.mkdir()
        grids = [group / f"{job['base_directory']}/ftn26"]
        grids += [] if (group / "../../SubProcesses").exists() else [group / "ftn26"]
        for grid in filter(Path.exists, grids):
            shutil.copyfile(grid, first_grid)
    if last_grid.exists():
        shutil.copyfile(last_grid, first_grid)
    (folder / "moffset.dat").write_text(f"{job['offset']}\n")
    lines = [f"    {job['nevents']}       {job['maxiter']}       {job['miniter']}", f"    {job['precision']}",
             job["grid_refinment"] if first_grid.exists() else 2, 1, job["nhel"], job["channel"]]
    (folder / "input_sg.txt").write_text("".join(f"{line}\n" for line in lines))
    status = start_program(group, job, environment)
    if status != 0:
        print("ERROR DETECTED", flush=True)
        (folder / "results.dat").write_text(f"end-code not correct {status if status > 0 else 128 - status}\n")
    if last_grid.exists():
        last_grid.replace(first_grid)


def work_of(script: str) -> Callable[[], int]:
    group, jobs = Path(script).parent.resolve(), scripts[Path(script).resolve()]
    if any(job["keeplog"] == "true" for job in jobs):
        raise Declined("the run_card keeps every job's log")
    if not all(os.access(program_for(group, job), os.X_OK) for job in jobs):
        raise Declined("madevent is not there yet")
    environment = dict(os.environ)
    if environment.get("CLUSTER_LHAPATH"):
        environment["LHAPATH"] = environment["CLUSTER_LHAPATH"]

    def work() -> int:
        for job in jobs:
            run_job(group, job, environment)
        return 0

    return work


def run_jobs(_: Launch, __: Any, ___: Any, script: str, *____: Any, **_____: Any) -> int:
    return work_of(script)()


def queue_jobs(_: Launch, stock: Any, pool: Any, script: str, *__: Any, **___: Any) -> Any:
    """For `run.sh -p`. MadGraph's pool of threads takes functions too."""
    return stock(pool, work_of(script))


def is_job_script(_: Launch, __: Any, program: Any, arguments: Sequence[str] = (), *___: Any, **____: Any) -> bool:
    return bool(scripts) and isinstance(program, str) and not arguments and Path(program).resolve() in scripts


def pack_bytecode(present: Launch, stock: Any, *args: Any, **kwargs: Any) -> Any:
    """Without it a read-only gridpack compiles MadGraph's Python in every run. Another Python ignores it."""
    if present.wants("gridpack"):
        for folder, depth in ((present.directory / "bin/internal", 0), (present.home / "plugin", 1)):
            compileall.compile_dir(folder, maxlevels=depth, quiet=2, optimize=1)
    return stock(*args, **kwargs)


def install(host: Host) -> None:
    host.replace("gridpack", "misc.call", restore_grids, relies_on=[RESTORING], when=is_restoring)
    host.observe("gen_ximprove.gen_ximprove_v4.create_ajob", note_jobs)
    writers = [JOB_TEMPLATE, "gen_ximprove.gen_ximprove_v4.create_ajob"]
    host.replace("gridpack", "cluster.MultiCore.launch_and_wait", run_jobs, relies_on=writers, when=is_job_script)
    host.replace("gridpack", "cluster.MultiCore.submit", queue_jobs, relies_on=writers, when=is_job_script)
    host.observe("madevent_interface.MadEventCmd.do_create_gridpack", pack_bytecode)
