<!-- With no Clip, the model's LEGS_ clips follow the movement. base asks for TORSO_ATTACK and BOTH_DEATH1. -->
<Patch actor="base:players/player">
  <MeshRenderComponent Mesh="models/robot.glb"/>
</Patch>
