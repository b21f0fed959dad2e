	def é : Missing;
