<Actor classname="worldspawn">
  <Worldspawn/>
</Actor>
