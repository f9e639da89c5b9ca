{% macro apt(packages) %}
apt-get update -qq
apt-get install -y -qq libseccomp2 python3-venv<< " git" if git_url >>
{% for choices in packages %}
{% for name in choices %}<< " || " if not loop.first >>apt-get install -y -qq << name >>{% endfor %}

{% endfor %}
{% endmacro %}
