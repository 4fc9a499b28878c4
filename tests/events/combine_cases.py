"""combine_cases.py DIR CASE...: runs MadGraph's commands on the same jobs' files in an attached directory, without the
step `combine` and with it. Both must leave the same text, results and random numbers."""
import contextlib
import gzip
import logging
import os
import random
import resource
import runpy
import shutil
import sys
from pathlib import Path

from job_files import write_job

TOP = Path(sys.argv[1]).resolve()
sys.path[:0] = [str(TOP / "bin"), str(TOP / "bin/internal")]
runpy.run_path(str(TOP / "lib/madwarp/start.py"))
interface = __import__("madevent_interface")
logging.disable(logging.WARNING)
JOBS = TOP / "SubProcesses/P1_jobs"
RUN = TOP / "Events/case"
EVENTS = RUN / "unweighted_events.lhe.gz"
run_child = runpy.run_path(str(Path(__file__).parents[1] / "lib/seeded/sitecustomize.py"))["run_child"]


class SeededChildren:
    started = 0

    def __init__(self, **options):
        pass

    def submit(self, program, arguments, **options):
        SeededChildren.started += 1
        run_child(program, arguments)

    def wait(self, *arguments):
        pass


command = interface.MadEventCmdShell(str(TOP), force_run=True)
command.options.update(automatic_html_opening=False, run_mode=2)
command.update_status = lambda *arguments, **options: None
command.set_run_name("case", level="parton", reload_card=True)
interface.cluster.MultiCore = SeededChildren
CARD = dict(command.run_card)


def channel_folders():
    return [str(path) for path in (TOP / "SubProcesses").glob("P*_jobs/G*")]


def clear_jobs():
    for folder in (TOP / "SubProcesses").glob("P*_jobs"):
        shutil.rmtree(folder)


def write_channels(counts, seed=0, **contents):
    clear_jobs()
    for number, count in enumerate(counts):
        process = 1 + number % 2
        write_job(TOP / f"SubProcesses/P{process}_jobs/G{number}", 1000 * seed + number, count, process, **contents)
    command.get_Gdir = channel_folders


def text_of(path):
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()


def outcome(work, standins, cores, output, seed):
    os.environ.update(MADWARP_STANDINS=standins, MADWARP_RECORD=os.path.abspath("log"))
    shutil.rmtree(RUN, ignore_errors=True)
    Path("log").write_text("")
    command.options["nb_core"], command.banner = cores, None
    cross_section = sum(float(Path(folder, "results.dat").read_text().split()[0])
                        for folder in sorted(command.get_Gdir()) if Path(folder, "results.dat").exists())
    command.results.current.update(cross=cross_section, axsec=cross_section, error=0.1, nb_event=0)
    random.seed(seed)
    work()
    assert command.options["nb_core"] == cores
    left = sorted(path.name for path in output.parent.iterdir())
    results = [command.results.current[key] for key in ("cross", "error", "nb_event")]
    return dict(text=text_of(output), state=random.getstate(), results=results, left=left), Path("log").read_text()


def combine():
    command.do_combine_events("")


def compare(*notes, work=combine, output=EVENTS, seed=1, **settings):
    """Returns the text. Each of `notes` must be in the log, and no other step may have been MadGraph's."""
    for key in ("nevents", "event_norm", "lpp1", "lpp2", "bias_module"):
        command.run_card[key] = settings.get(key, CARD[key])
    command.run_card.write(str(TOP / "Cards/run_card.dat"))
    stock, log = outcome(work, "-combine", 1, output, seed)
    assert "step combine" not in log, log
    children = SeededChildren.started
    ours, log = outcome(work, "all", 3, output, seed)
    assert SeededChildren.started == children
    for note in notes:
        assert note in log, (note, log)
    assert log.count("MadGraph's own") == sum("MadGraph's own" in note for note in notes), log
    Path("stock.lhe").write_bytes(stock["text"])
    Path("ours.lhe").write_bytes(ours["text"])
    for key in stock:
        assert ours[key] == stock[key], f"the {key} differs"
    return ours["text"]


UNWEIGHT = "step combine: unweight by madwarp"


def weights_in(text):
    return [float(event.split()[2]) for event in text.split(b"<event>")[1:]]


def norms():
    write_channels([150, 3, 70, 1, 200], tags=True, negative=0.2)
    for norm in ("average", "sum"):
        weights = weights_in(compare(UNWEIGHT, nevents=100, event_norm=norm))
        assert len(weights) == 100 and min(weights) == -max(weights)


def unity():
    """MadGraph's card allows it, and its unweighting knows it only as `unit`."""
    write_channels([40, 50])
    command.run_card.allowed_value["event_norm"] = ["*"]
    assert set(weights_in(compare(UNWEIGHT, nevents=30, event_norm="unit"))) == {1}
    with contextlib.suppress(NameError):
        compare(nevents=30, event_norm="unity")
        raise AssertionError("MadGraph now knows unity")


def shortfall():
    write_channels([60, 90], tags=True, negative=0.1)
    for norm in ("average", "sum"):
        assert 20 < len(weights_in(compare(UNWEIGHT, nevents=400, event_norm=norm))) < 150


def tries():
    for seed in range(25):
        draw = random.Random(seed)
        counts = [draw.choice([2, 5, 30, 120]) for _ in range(draw.randint(1, 9))]
        write_channels(counts, seed, heavy=draw.choice([0, 0.02, 1]), tail=draw.choice([2, 20]))
        compare(UNWEIGHT, seed=f"GridRun {seed}", nevents=max(1, int(sum(counts) * draw.random() ** 2)))


def large():
    """MadGraph forgets small weights every 20,000 events of a file."""
    write_channels([21000, 300], heavy=0.3)
    assert len(weights_in(compare(UNWEIGHT, nevents=20000))) > 3000


def leptons():
    write_channels([40, 50, 9], incoming=(-11, 11))
    assert b"<init>\n-11 11 " in compare(UNWEIGHT, "configure by madwarp", nevents=30, lpp1=0, lpp2=0)


def decay():
    write_channels([40, 50, 9], incoming=(6,))
    command.proc_characteristic = command.get_characteristics() or command.proc_characteristics
    command.proc_characteristic["ninitial"] = 1
    assert b"<init>\n6 0 1.730000e+02 " in compare(UNWEIGHT, "configure by madwarp", nevents=30)
    command.proc_characteristic["ninitial"] = 2


def bias():
    write_channels([80, 50], bias=True, tags=True, negative=0.1)
    for norm in ("average", "sum"):
        text = compare(UNWEIGHT, "correct_bias by madwarp", nevents=60, bias_module="ptj_bias", event_norm=norm)
        assert len(set(weights_in(text))) == 60 and b"<rwgt>" not in text
    write_channels([80, 50])
    assert len(set(weights_in(compare("correct_bias by madwarp", nevents=60, bias_module="ptj_bias")))) == 1


def chunks():
    write_channels([5 + number % 13 for number in range(170)], negative=0.1)
    assert len(weights_in(compare(UNWEIGHT, nevents=500))) > 400
    for folder in sorted(channel_folders())[:43]:
        os.remove(Path(folder, "events.lhe"))
        Path(folder, "log.txt").write_text("No events\n")
    ours, log = outcome(combine, "all", 2, EVENTS, 1)
    assert weights_in(ours["text"]) and "MadGraph's own" not in log, "a chunk without events is not passed over"


def gridpack():
    shell = command.__class__
    command.__class__ = interface.GridPackCmd
    for channels in (7, 165):
        write_channels([9 + number % 13 for number in range(channels)])
        vars(command).update(readonly=False, nb_event=4 * channels, gridpack_cross=channels,
                             gscalefact={folder: 1 + len(folder) % 3 / 7 for folder in channel_folders()})
        assert weights_in(compare(UNWEIGHT, nevents=1000))
    command.__class__ = shell


def damage():
    """MadGraph passes over an unfinished last event. Our draws for the beams must be undone before it starts."""
    write_channels([40, 50], incoming=(-11, 11))
    path = JOBS / "G0/events.lhe"
    whole = path.read_text()
    path.write_text(whole[:-200])
    compare(f"MadGraph's own unweight runs: {path}, event 40: the file is cut short", nevents=30, lpp1=1, lpp2=1)
    path.write_text(whole.replace("<event>\n 4", "<event>\n 5"))
    compare("MadGraph's own unweight runs: " + str(path), "announces 5 particles, and has 4", nevents=30, lpp1=0, lpp2=0)


def crlf():
    write_channels([40, 50], tags=True)
    path = JOBS / "G0/events.lhe"
    path.write_bytes(path.read_bytes().replace(b"\n", b" \r\n\r\n"))
    compare(UNWEIGHT, nevents=60)


def within_command(work):
    """The plugin acts only inside one of MadGraph's commands."""
    def run():
        checking = command.check_combine_events
        command.check_combine_events = lambda arguments: (work(), {}["the end"])
        with contextlib.suppress(KeyError):
            combine()
        command.check_combine_events = checking
    return run


def joining():
    """MadGraph leaves out the third job, whose cross-section disagrees."""
    def join(cut=0):
        clear_jobs()
        write_job(JOBS / "G1", 0, 3)
        (JOBS / "G1/multijob.dat").write_text("4\n")
        for seed, letter in enumerate("abcd"):
            write_job(JOBS / f"G1{letter}0", seed, 30, negative=0.1, tags=True, cross_section=1 if seed == 2 else 5)
        path = JOBS / "G1b0/events.lhe"
        os.truncate(path, path.stat().st_size - cut)
        (JOBS / "symfact.dat").write_text("1 1\n")
        interface.combine_runs.CombineRuns(str(TOP), [JOBS.name])

    command.get_Gdir, output = list, JOBS / "G1/events.lhe"
    weights = weights_in(compare("copy_events by madwarp", work=within_command(join), output=output))
    assert len(weights) == 90 and len(set(weights)) == 2
    compare("MadGraph's own copy_events runs", "event 30: the file is cut short", work=within_command(lambda: join(50)),
            output=output)

    # There is room for one job's file, and not for three.
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (output.stat().st_size // 2, limits[1]))
    try:
        within_command(join)()
    except command.InvalidCmd:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        (TOP / "error").unlink()
        assert all(len(weights_in((JOBS / f"G1{letter}0/events.lhe").read_bytes())) == 30 for letter in "abd")
    else:
        raise AssertionError("the joined file was written")


def merging():
    def generate(line, **options):
        command.set_run_name(line.split()[1], level="parton")
        command.banner = interface.banner_mod.Banner()
        command.results.current.update(cross=2.0, error=0.1)
        combine()

    def multi_run():
        for run in (TOP / "Events").glob("case_?"):
            shutil.rmtree(run)
        command.do_multi_run("3 case -f")
        assert (TOP / "Events/case_banner.txt").read_text().count("Number of Events        :  180") == 1
        os.remove(TOP / "Events/case_banner.txt")

    write_channels([80, 50], tags=True, negative=0.1)
    command.exec_cmd, command.ask_run_configuration = generate, lambda *arguments: None
    command.configure_directory = lambda *arguments, **options: None
    assert len(weights_in(compare("merge.pl by madwarp", work=multi_run, nevents=60))) == 180


def edited():
    """For a directory whose lhe_parser.py prints particles in another way."""
    write_channels([40, 50])
    compare("MadGraph's own unweight runs: lhe_parser.Particle.__str__ is edited", "MadGraph's own do_combine_events runs",
            nevents=30)


def mixed_packages():
    """For a PYTHONPATH that has MadGraph's installation."""
    write_channels([40, 50, 30], negative=0.1)
    assert b"<unweight>" in compare(UNWEIGHT, nevents=30)


def real_jobs():
    """Those that the directory's last survey and refine have left."""
    vars(command).pop("get_Gdir", None)
    assert len(weights_in(compare(UNWEIGHT, nevents=CARD["nevents"]))) == CARD["nevents"]
    stock_size = len(gzip.compress(text_of(EVENTS)))
    assert EVENTS.stat().st_size < 1.2 * stock_size


for name in sys.argv[2:]:
    globals()[name]()
    print(name, "agrees")
