"""Run a student's code out of harm's way, and bring back plain data.

    grader (`runner`)  ->  `fork_server`  ->  one process for each run (`student`)

Only the grader holds solutions, expected values and the secret. Nothing in this
package may import `smotelab.workbook`.
"""
