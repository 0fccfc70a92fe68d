# nbgrader ignores a config file that raises, and then grades with its own defaults.
# So this file imports nothing: classes are given by name, and a missing one stops the command.
c = get_config()

c.CourseDirectory.course_id = "optimization-course"

# These three lines put the course's grader, feedback and CSV behind nbgrader's own commands.
c.Autograde.exporter_class = "course_utils.classroom.nbgrader_hooks.GradeHook"
c.GenerateFeedback.exporter_class = "course_utils.classroom.nbgrader_hooks.FeedbackHook"
c.ExportApp.plugin_class = "course_utils.classroom.nbgrader_hooks.ExportHook"

# This refuses to put a stale release into the exchange.
c.ExchangeFactory.release_assignment = "course_utils.authoring.exchange.Release"

# nbgrader puts the folder's name into a URL, which would end at a question mark.
if "?" in __file__ or "%" in __file__:
    c.CourseDirectory.db_url = "sqlite:///gradebook.db"

# Late work, in percent of an assignment's maximum. With nothing set, nothing is taken off.
# c.LateWork.percent_per_day = 10  # for each day begun
# c.LateWork.grace_hours = 1  # the first day begins after these
# c.LateWork.cap_percent = 50  # the most that is taken
# c.LateWork.flat_percent = 10  # where only a late mark is known, as on Canvas

# Limits on a student's code, shown with their defaults.
# c.Grader.seconds = 4.0  # for one statement or one test; waiting for a core is not counted
# c.Grader.memory_mb = 512  # on top of the libraries
# c.Grader.output_characters = 10_000  # kept from one cell
# c.Grader.written_mb = 20  # in the scratch folder
# c.Grader.notebook_mb = 100  # the size of one submitted file
# c.Grader.jobs = 0  # students graded at once; 0 is one for each core

# Without Linux's Landlock and seccomp the grader refuses to run other people's code.
# This setting runs it anyway, with all the rights of your account.
# c.Grader.unconfined = True
