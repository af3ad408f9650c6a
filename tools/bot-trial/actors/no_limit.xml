<Patch actor="base:rules/deathmatch">
  <Match score_limit="0"/>
</Patch>
