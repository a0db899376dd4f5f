"""What is known about German and English: lexicons, spelling and taggers."""
